import {defineConfig} from 'vitest/config'

/** These need no `sh`, /proc, `script`, `unshare` or bubblewrap, and so are what runs on macOS and Windows. */
const portable = [
  'test/{agents,importers,model,templates,views}/**/*.test.ts',
  'test/system/lines.properties.test.ts',
  'test/system/platform/{commands,macos,windows}.test.ts',
  'test/scenarios/portable.test.ts',
]

export default defineConfig({
  plugins: [
    {
      name: 'templates-as-text',
      transform: (source, id) => (/\.(hbs|md)$/.test(id) ? `export default ${JSON.stringify(source)}` : undefined),
    },
  ],
  test: {
    include: process.platform === 'linux' ? ['test/**/*.test.ts'] : portable,
    globalSetup: 'test/support/stage-package.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
})
