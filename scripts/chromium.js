import {chromium} from 'playwright-core'
import which from 'which'

export const chromiumPath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, {nothrow: true}))
  .find(Boolean)

export function launchChromium() {
  if (!chromiumPath) throw new Error('Chromium is not on the PATH. On Debian: apt-get install chromium')
  return chromium.launch({executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic']})
}
