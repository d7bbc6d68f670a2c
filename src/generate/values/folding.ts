/** Equal for texts that differ only in case, in accents on Latin letters, and in the kind of a dash. */
export function foldLetters(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .toUpperCase()
    .replace(/[\p{Pd}−]/gu, '-');
}
