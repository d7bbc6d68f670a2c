const EXTENSION = /\.gguf$/i;
const PART = /-(\d{5})-of-(\d{5})(\.gguf)$/i;
/** Projectors, importance matrices and draft heads, which repositories keep beside their models. */
const COMPANION = /mmproj|^(mtp|eagle3|dflash|dspark)-|(^|[-._])imatrix\.gguf$/i;
const QUANTISATION = /(?<=^|[-._])(?:UD-)?(?:[IT]?Q\d\w*|B?FP?\d\d|\w\wFP4\w*)(?=[-.])/gi;
/** What llama.cpp takes when no quantisation is named. Failing these, it takes the first file. */
const USUAL_QUANTISATIONS = ['Q4_K_M', 'Q8_0'];

export function isGgufName(name: string): boolean {
  return EXTENSION.test(name);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** All the files of the model that `name` belongs to, in order. */
export function partNames(name: string): string[] {
  const [, number, count] = PART.exec(name) ?? [];
  if (!(Number(number) >= 1 && Number(number) <= Number(count))) return [name];
  return Array.from({ length: Number(count) }, (_, index) =>
    name.replace(PART, `-${padded(index + 1)}-of-$2$3`),
  );
}

/** As llama-gguf-split would name a model's files. */
export function namesOfParts(stem: string, count: number): string[] {
  return count === 1 ? [`${stem}.gguf`] : partNames(`${stem}-${padded(1)}-of-${padded(count)}.gguf`);
}

function padded(number: number): string {
  return String(number).padStart(5, '0');
}

/** One name for each model among `names`: that of its first part. */
export function modelNames(names: string[]): string[] {
  const models = names.filter((name) => isGgufName(name) && !COMPANION.test(baseName(name)));
  return [...new Set(models.map((name) => partNames(name)[0]))];
}

/** The model that `tag` stands for among a repository's files. */
export function chooseModel(names: string[], tag: string | undefined): string | undefined {
  const models = modelNames(names);
  const withTag = (wanted: string): string | undefined =>
    models.find((name) => quantisationOf(name) === wanted.toUpperCase()) ??
    models.find((name) => hasWords(name, wanted));
  return tag ? withTag(tag) : (USUAL_QUANTISATIONS.map(withTag).find(Boolean) ?? models.at(0));
}

/** What to write after a repository's colon for `name`: its quantisation, unless that leads to another file. */
export function tagOf(name: string, names: string[]): string {
  const quantisation = quantisationOf(name);
  return quantisation && chooseModel(names, quantisation) === name ? quantisation : name;
}

function quantisationOf(name: string): string | undefined {
  return baseName(name).match(QUANTISATION)?.at(-1)?.toUpperCase();
}

/** `F16` is not found in `BF16`, nor `Q4_K` in `Q4_K_M`. */
function hasWords(name: string, words: string): boolean {
  const spaced = (text: string): string => ` ${text.toUpperCase().replace(/[-./]/g, ' ')} `;
  return spaced(name).includes(spaced(words));
}
