import { pointerOf } from '../../grammar/frontends/json-schema/document/pointer.ts';
import type { Notation } from './notations/notation.ts';

export type ContainerKind = 'object' | 'array';

export interface Container {
  readonly kind: ContainerKind;
  readonly pointer: string;
  readonly from: number;
  /** The column of its keys or bullets, in YAML. */
  readonly indent: number;
  /** The place at which it was opened. */
  readonly outer: Place;
}

/** A value whose end has been written. */
export interface Finished {
  /** At a scalar's last character, or where a container was opened. */
  readonly place: Place;
  readonly isScalar: boolean;
  readonly from: number;
  readonly to: number;
  readonly previous: Finished | undefined;
}

/** Where an output stands in the value that it spells. Offsets are in UTF-16 units of the output. */
export interface Place {
  /**
   * - `outside`: in no value; `envelope`: in a call, before its arguments.
   * - `gap`: before a member; `key`: in its key; `lead`: between that and its value.
   * - `scalar`: in a string, number or word; `after`: past a value, before any separator.
   */
  readonly part: 'outside' | 'envelope' | 'gap' | 'key' | 'lead' | 'scalar' | 'after';
  readonly notation: Notation;
  /** The index of the call whose arguments these are. */
  readonly call: number | undefined;
  readonly offset: number;
  readonly container: Container | undefined;
  /** How many of the container's members are finished. */
  readonly count: number;
  readonly key: string;
  /** Where the member starts, with its separator. */
  readonly memberFrom: number;
  /** Where the value starts, with the white space before it. */
  readonly leadFrom: number;
  /** The text so far of the key or scalar, or of a mark that may open one. */
  readonly raw: string;
  /** What ends the key or scalar. Empty for a bare one. */
  readonly closer: string;
  readonly isEscaped: boolean;
  readonly last: Finished | undefined;
}

export function startPlace(notation: Notation, part: Place['part'], offset = 0, call?: number): Place {
  const spelling = { raw: '', closer: '', isEscaped: false };
  const member = { container: undefined, count: 0, key: '', memberFrom: offset, leadFrom: offset };
  return { part, notation, call, offset, ...member, ...spelling, last: undefined };
}

export function advance(place: Place, char: string): Place {
  return { ...place.notation.advance(place, char), offset: place.offset + 1 };
}

/** Of the value that is being written, or that comes next in an array. */
export function pointerAt({ container, key, count }: Place): string {
  return container ? container.pointer + pointerOf([container.kind === 'array' ? count : key]) : '';
}

export function scalarFrom({ offset, raw }: Place): number {
  return offset - raw.length;
}

export function opened(
  place: Place,
  kind: ContainerKind,
  from: number,
  memberFrom: number,
  indent = 0,
): Place {
  const container = { kind, pointer: pointerAt(place), from, indent, outer: place };
  return { ...place, part: 'gap', container, count: 0, memberFrom, leadFrom: memberFrom, raw: '' };
}

export function closed(place: Place, to: number): Place {
  if (!place.container) return place;
  const { outer, from } = place.container;
  const last = { place: outer, isScalar: false, from, to, previous: place.last };
  return past({ ...outer, offset: place.offset }, last);
}

/** `to` is past the closer, if the scalar has one. */
export function pastScalar(place: Place, to = place.offset): Place {
  return past(place, { place, isScalar: true, from: scalarFrom(place), to, previous: place.last });
}

/** The scalar that nothing but a separator has followed. */
export function scalarJustFinished({ part, last, memberFrom, offset }: Place): Finished | undefined {
  const isNear = part === 'after' || part === 'gap' || (part === 'outside' && offset === memberFrom);
  return isNear && last?.isScalar && last.to === memberFrom ? last : undefined;
}

function past(place: Place, last: Finished): Place {
  const part = place.container ? 'after' : 'outside';
  return { ...place, part, count: place.count + 1, memberFrom: last.to, raw: '', closer: '', last };
}
