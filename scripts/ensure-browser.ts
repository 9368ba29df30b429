// Installs what the browser tests need, which could take longer than a test may.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';
import { findChromium } from './find-browser.ts';

if (!findChromium() && !existsSync(chromium.executablePath())) {
  const canUseApt = process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true });
  // Ubuntu's `chromium` package is only a pointer to a snap, so apt serves on Debian alone.
  const debian = canUseApt && !existsSync('/etc/lsb-release');
  console.log('No Chromium or Chrome found; installing one.');
  execSync(
    debian
      ? 'apt-get update && apt-get install -y chromium-headless-shell'
      : 'npx playwright install --with-deps chromium',
    {
      stdio: 'inherit',
    },
  );
}
