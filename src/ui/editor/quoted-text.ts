/** A message as elements, with what it quotes in backticks set as code. For CodeMirror's tooltips. */
export function quotedText(text: string): HTMLElement {
  const element = document.createElement('span');
  // Splitting on a group leaves the quotes at odd indexes.
  for (const [index, part] of text.split(/`(.+?)`/).entries())
    element.append(index % 2 ? Object.assign(document.createElement('code'), { textContent: part }) : part);
  return element;
}
