import { statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
];

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

function onPath(name: string) {
  return (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
}

function usualPlaces() {
  const { PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': PROGRAMFILES_X86 } = process.env;
  const windowsRoots = [PROGRAMFILES, PROGRAMFILES_X86, LOCALAPPDATA].filter((root) => root !== undefined);
  return [
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ...windowsRoots.flatMap((root) => [
      join(root, 'Chromium/Application/chrome.exe'),
      join(root, 'Google/Chrome/Application/chrome.exe'),
    ]),
  ];
}

export function findChromium() {
  const chosen = process.env.CHROMIUM;
  const candidates = chosen ? [chosen, ...onPath(chosen)] : [...NAMES.flatMap(onPath), ...usualPlaces()];
  const found = candidates.find(isFile);
  if (found) return found;
  throw new Error(
    chosen
      ? `CHROMIUM is set to "${chosen}", but there is no such program.`
      : 'The browser tests need Chromium or Chrome, and neither was found. Install one ' +
          '(on Debian: apt-get install chromium), or set CHROMIUM to the path of its executable.',
  );
}
