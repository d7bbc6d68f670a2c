import { mayBeInnerQuote } from './notations/loose-strings.ts';
import { scalarJustFinished, type Place } from './place.ts';

/** Whether the model might mean another value than the one that forced text would make of it from here. */
export function isDoubtful(place: Place): boolean {
  const { part, raw, closer, container } = place;
  if (part === 'scalar')
    return raw.length > (raw.startsWith(closer) ? closer.length : 0) && !/^(?:true|false|null)$/i.test(raw);
  // The model may want more items, or fewer.
  if (container?.kind === 'array' && (part === 'after' || part === 'gap')) return true;
  const finished = scalarJustFinished(place)?.place;
  if (finished?.closer === '"') return mayBeInnerQuote(finished.raw.slice(1));
  // The comma may be that of 2,499.
  return part === 'gap' && finished?.closer === '' && /\d$/.test(finished.raw);
}
