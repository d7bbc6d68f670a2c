import { choice, deferred, optional, sequence } from './build.ts';
import type { Deferred, Expression, Menu } from './expression.ts';

const known = new WeakMap<Menu, Deferred>();

/** A menu as a part of a grammar. The matcher takes the menu itself, and samples and exports an ordinary choice. */
export function deferMenu(standIn: Expression, menu: () => Menu): Deferred {
  const part = deferred(standIn, () => {
    const expanded = menu();
    part.steps = expanded.options.length;
    return expand(expanded);
  });
  part.menu = menu;
  return part;
}

function partOf(menu: Menu): Deferred {
  let part = known.get(menu);
  if (!part) known.set(menu, (part = deferMenu(menu.standIn, () => menu)));
  return part;
}

function expand(menu: Menu): Expression {
  const { isOffered, others } = menu.open();
  const choices = choice([
    ...menu.options.flatMap((option, index) =>
      isOffered[index] ? sequence([option, partOf(menu.after(index))]) : [],
    ),
    ...others.map(({ member, next }) => sequence([member, partOf(next)])),
  ]);
  const text = sequence([menu.lead, choices]);
  return menu.isOptional ? optional(text) : text;
}
