const ARROWS = { across: ['ArrowLeft', 'ArrowRight'], down: ['ArrowUp', 'ArrowDown'] };

/** Where a key moves the focus in a list that wraps round, or nothing if the key does not move it. */
export function indexAfterKey(
  key: string,
  index: number,
  count: number,
  direction: keyof typeof ARROWS,
): number | undefined {
  const [back, forward] = ARROWS[direction];
  switch (key) {
    case back:
      return (index + count - 1) % count;
    case forward:
      return (index + 1) % count;
    case 'Home':
      return 0;
    case 'End':
      return count - 1;
  }
}
