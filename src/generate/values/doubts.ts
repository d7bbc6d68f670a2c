import { Role } from '../../grammar/vocabulary/token-table.ts';
import { TERMINATORS, type Cursor } from './cursor.ts';
import type { Ledger } from './ledger.ts';
import { mayBeInnerQuote } from './notations/loose-strings.ts';
import { scalarJustFinished, type Place } from './place.ts';

/**
 * The lengths of output at which the forced tokens from `length` on could hide another wish: where they finish a
 * value that the model began, as `U` is finished to `USD`, and where they begin one, as a lone space rules out ` -`.
 */
export function doubtsAbout(ledger: Ledger, length: number, followsDraw: boolean, isOver: boolean): number[] {
  const [first, last] = [ledger.after(length).place, ledger.end.place];
  const isIn = ({ part, leadFrom }: Place, value: Place): boolean =>
    (part === 'lead' || part === 'scalar') && leadFrom === value.leadFrom;
  // The model may agree to the start of an indent, and then want a comma.
  const isInSameGap = ({ part, memberFrom }: Place): boolean =>
    (part === 'after' || part === 'gap') && part === first.part && memberFrom === first.memberFrom;
  const isBegun = followsDraw && isDoubtful(first);
  const isBeginning = !isOver && isIn(last, last);
  const lengths = Array.from(
    { length: ledger.entries.length - length + Number(isOver) },
    (_, at) => length + at,
  );
  return lengths.filter((at) => {
    const { place } = ledger.after(at);
    if (ledger.entries[at]?.token.phase === 'reasoning') return false;
    const isNearFirst = at === length || isIn(place, first) || isInSameGap(place);
    return (isBegun && isNearFirst) || (isBeginning && isIn(place, last));
  });
}

/** Whether a blocked favourite says more than that the model would go on otherwise after the same value. */
export function changesValue(cursor: Cursor, favourite: number): boolean {
  const { table } = cursor.lookahead;
  const agreed = cursor.alongToken(favourite);
  const { part, closer, container } = agreed.place;
  if (part !== 'lead' && part !== 'scalar') return isDoubtful(agreed.place);
  if (closer || container?.kind === 'array') return true;
  const blocked = String.fromCharCode(table.bytesOf(favourite)[agreed.text.length - cursor.text.length]);
  const isEnding = table.roles[favourite] === Role.End || (TERMINATORS.includes(blocked) && blocked !== ',');
  return !(isEnding && agreed.ended());
}

/** Whether the model might mean another value than the one that forced text would make of it from here. */
function isDoubtful(place: Place): boolean {
  const { part, raw, closer, container, count, offset, leadFrom, memberFrom } = place;
  // In YAML, a space after an array's key leaves only `[]`.
  if (part === 'lead') return offset > leadFrom;
  // Where the answer is indented, a line break rules out a comma after a value, and `}` after `{`.
  if ((part === 'after' || (part === 'gap' && count === 0)) && offset > memberFrom) return true;
  if (part === 'scalar')
    return raw.length > (raw.startsWith(closer) ? closer.length : 0) && !/^(?:true|false|null)$/i.test(raw);
  // The model may want more items, or fewer.
  if (container?.kind === 'array' && (part === 'after' || part === 'gap')) return true;
  const finished = scalarJustFinished(place)?.place;
  if (finished?.closer === '"') return mayBeInnerQuote(finished.raw.slice(1));
  // The comma may be that of 2,499.
  return part === 'gap' && finished?.closer === '' && /\d$/.test(finished.raw);
}
