import {defineConfig} from 'vitest/config'

/** These need no `sh`, /proc, `script`, `unshare` or bubblewrap, and so are what runs on macOS and Windows. */
const portable = [
  'test/{portable,model,properties,templates,views}/*.test.ts',
  'test/agents/{contract,reset-time}.test.ts',
  'test/importers/{json,markdown}.test.ts',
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
