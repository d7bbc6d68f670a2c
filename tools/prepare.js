// npm runs `prepare` when it packs this folder, links it, or installs it from git, and those need a build.
// It also runs it after every install of the checkout's own packages, which does not.
import { execSync } from 'node:child_process';

const { npm_command, npm_config_global, npm_config_ignore_scripts, npm_config_local_prefix } = process.env;
const installsOwnPackages =
  (npm_command === 'install' || npm_command === 'ci') &&
  npm_config_global !== 'true' &&
  npm_config_local_prefix === process.cwd();
// npm 10 runs `prepare` in spite of this flag.
const packsAsItIs = npm_command === 'pack' && npm_config_ignore_scripts === 'true';

if (!installsOwnPackages && !packsAsItIs) execSync('npm run build:package', { stdio: 'inherit' });
