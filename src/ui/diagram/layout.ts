import type { Box, DiagramShape } from '../../grammar/explain/diagram-types.ts';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedBox extends Box, Rectangle {
  /** What the tracks around it say, in words. */
  context: string[];
  /** Its label, in as many lines as the room asks for. */
  lines: string[];
}

/** A railroad diagram in pixels. Boxes are in reading order. */
export interface Drawing {
  width: number;
  height: number;
  /** SVG path data. */
  tracks: string[];
  boxes: PlacedBox[];
  frames: Rectangle[];
  captions: { x: number; y: number; text: string }[];
}

/** Its track enters at the left and leaves at the right, at one height. */
interface Block {
  width: number;
  /** How far it reaches above and below that track. */
  up: number;
  down: number;
  draw(drawing: Drawing, x: number, y: number, context: string[]): void;
}

const CHAR_WIDTH = 7.3;
const CAPTION_CHAR_WIDTH = 6.1;
const CAPTION_HEIGHT = 14;
const BOX_HEIGHT = 24;
export const LINE_HEIGHT = 16;
const MIN_LINE_CELLS = 8;
const BOX_PADDING = 9;
/** The radius of bends, and the gap between neighbours. */
const R = 8;
const MARGIN = 12;

/** Long sequences and labels wrap to fit `room`; what cannot wrap is wider. */
export function layOut(shape: DiagramShape, room: number): Drawing {
  const block = measure(shape, room - 2 * MARGIN);
  const [width, y] = [block.width + 2 * MARGIN, Math.max(block.up, R) + 3];
  const height = y + Math.max(block.down, R) + 3;
  const ends = `M1 ${y - 6}v12m0 -6H${MARGIN}M${width - MARGIN} ${y}H${width - 1}m0 -6v12`;
  const drawing: Drawing = { width, height, tracks: [ends], boxes: [], frames: [], captions: [] };
  block.draw(drawing, MARGIN, y, []);
  return drawing;
}

function measure(shape: DiagramShape, room: number): Block {
  switch (shape.kind) {
    case 'sequence':
      return sequence(
        shape.items.map((item) => measure(item, room - 5 * R)),
        room,
      );
    case 'choice':
      return choice(shape.items.map((item) => measure(item, room - 4 * R)));
    case 'loop':
      return loop(measure(shape.item, room - 2 * R), shape.label);
    case 'group':
      return group(measure(shape.item, room - 2 * R), shape.label);
    default:
      return box(shape, room);
  }
}

/** East Asian characters and emoji take two cells of a monospaced font. */
function cellsOf(text: string): number {
  return Array.from(text).reduce((cells, char) => cells + (char >= '\u2e80' ? 2 : 1), 0);
}

/** A quarter circle. */
function bend(dx: number, dy: number, isClockwise: boolean): string {
  return `a${R} ${R} 0 0 ${Number(isClockwise)} ${dx * R} ${dy * R}`;
}

function widest(blocks: readonly Block[]): number {
  return Math.max(0, ...blocks.map(({ width }) => width));
}

function linesOf(label: string, mostCells: number): string[] {
  const lines = [''];
  for (const char of label) {
    if (cellsOf(lines[lines.length - 1] + char) > mostCells) lines.push('');
    lines[lines.length - 1] += char;
  }
  return lines;
}

function box(shape: Box, room: number): Block {
  const lines = linesOf(shape.label, Math.max(MIN_LINE_CELLS, (room - 2 * BOX_PADDING - 1) / CHAR_WIDTH));
  const width = Math.ceil(Math.max(...lines.map(cellsOf)) * CHAR_WIDTH) + 2 * BOX_PADDING;
  const height = BOX_HEIGHT + (lines.length - 1) * LINE_HEIGHT;
  const half = height / 2;
  return {
    width,
    up: half,
    down: half,
    draw: ({ boxes }, x, y, context) =>
      boxes.push({ ...shape, x, y: y - half, width, height, context, lines }),
  };
}

function row(blocks: readonly Block[]): Block {
  return {
    width: blocks.reduce((sum, { width }, index) => sum + width + (index > 0 ? R : 0), 0),
    up: Math.max(0, ...blocks.map(({ up }) => up)),
    down: Math.max(0, ...blocks.map(({ down }) => down)),
    draw(drawing, left, y, context) {
      let x = left;
      for (const [index, block] of blocks.entries()) {
        if (index > 0) drawing.tracks.push(`M${x - R} ${y}h${R}`);
        block.draw(drawing, x, y, context);
        x += block.width + R;
      }
    },
  };
}

function sequence(blocks: readonly Block[], room: number): Block {
  const whole = row(blocks);
  if (whole.width <= room || blocks.length < 2) return whole;
  const lines: Block[][] = [];
  for (const block of blocks) {
    const last = lines.at(-1);
    if (last && row([...last, block]).width <= room - 5 * R) last.push(block);
    else lines.push([block]);
  }
  return wrapped(lines.map(row));
}

/** The track runs back under each row to the next, and from the last one up to the way out. */
function wrapped(rows: readonly Block[]): Block {
  const inner = widest(rows);
  const below = ({ down }: Block): number => Math.max(down + R, 2 * R);
  const above = ({ up }: Block): number => Math.max(up + R, 2 * R);
  const levels = [0];
  for (let i = 1; i < rows.length; i++) levels.push(levels[i - 1] + below(rows[i - 1]) + above(rows[i]));
  const last = rows.length - 1;
  return {
    width: inner + 5 * R,
    up: rows[0].up,
    down: levels[last] + rows[last].down,
    draw(drawing, x, y, context) {
      const left = x + 2 * R;
      drawing.tracks.push(`M${x} ${y}H${left}`);
      for (const [index, block] of rows.entries()) {
        const level = y + levels[index];
        block.draw(drawing, left, level, context);
        const onward =
          index < last
            ? `${bend(1, 1, true)}V${level + below(block) - R}${bend(-1, 1, true)}H${left}` +
              `${bend(-1, 1, false)}V${y + levels[index + 1] - R}${bend(1, 1, false)}`
            : `H${left + inner + R}${bend(1, -1, false)}V${y + R}${bend(1, -1, true)}`;
        drawing.tracks.push(`M${left + block.width} ${level}${onward}`);
      }
    },
  };
}

function choice(options: readonly Block[]): Block {
  if (options.length === 0) return row([]);
  const inner = widest(options);
  const levels = [0];
  for (let i = 1; i < options.length; i++)
    levels.push(levels[i - 1] + Math.max(options[i - 1].down + R + options[i].up, 2 * R));
  const last = options.length - 1;
  const real = options.filter(({ width }) => width > 0);
  const optional = real.length < options.length ? ['optional'] : [];
  return {
    width: inner + 4 * R,
    up: options[0].up,
    down: levels[last] + options[last].down,
    draw(drawing, x, y, context) {
      for (const [index, option] of options.entries()) {
        const level = y + levels[index];
        const [into, out] =
          index === 0
            ? [`h${2 * R}`, `h${2 * R}`]
            : [
                `${bend(1, 1, true)}V${level - R}${bend(1, 1, false)}`,
                `${bend(1, -1, false)}V${y + R}${bend(1, -1, true)}`,
              ];
        drawing.tracks.push(
          `M${x} ${y}${into}M${x + 2 * R + option.width} ${level}H${x + 2 * R + inner}${out}`,
        );
        const place = real.length > 1 ? [`alternative ${real.indexOf(option) + 1} of ${real.length}`] : [];
        option.draw(drawing, x + 2 * R, level, [...place, ...optional, ...context]);
      }
    },
  };
}

function loop(item: Block, label: string): Block {
  const inner = Math.max(item.width, Math.ceil(label.length * CAPTION_CHAR_WIDTH) - R);
  const back = Math.max(item.down + R, 2 * R);
  return {
    width: inner + 2 * R,
    up: item.up,
    down: back + (label ? CAPTION_HEIGHT : 3),
    draw(drawing, x, y, context) {
      const [left, middle] = [x + R + Math.floor((inner - item.width) / 2), x + R + inner / 2];
      drawing.tracks.push(
        `M${x} ${y}H${left}M${left + item.width} ${y}H${x + inner + 2 * R}m${-R} 0`,
        `${bend(1, 1, true)}V${y + back - R}${bend(-1, 1, true)}H${x + R}`,
        `${bend(-1, -1, true)}V${y + R}${bend(1, -1, true)}M${middle + 2} ${y + back - 3}l-4 3l4 3`,
      );
      if (label) drawing.captions.push({ x: middle, y: y + back + CAPTION_HEIGHT, text: label });
      item.draw(drawing, left, y, [label || 'repeated', ...context]);
    },
  };
}

function group(item: Block, label: string): Block {
  const width = Math.max(item.width, Math.ceil(cellsOf(label) * CAPTION_CHAR_WIDTH)) + 2 * R;
  const [up, down] = [item.up + 5, item.down + 5];
  return {
    width,
    up: up + CAPTION_HEIGHT,
    down,
    draw(drawing, x, y, context) {
      const left = x + Math.floor((width - item.width) / 2);
      drawing.tracks.push(`M${x} ${y}H${left}M${left + item.width} ${y}H${x + width}`);
      drawing.frames.push({ x, y: y - up, width, height: up + down });
      drawing.captions.push({ x: x + width / 2, y: y - up - 4, text: label });
      item.draw(drawing, left, y, [`in “${label}”`, ...context]);
    },
  };
}
