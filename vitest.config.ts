import {defineConfig} from 'vitest/config'

/** These need no `sh`, /proc, `script`, `unshare` or bubblewrap, and so are what runs on macOS and Windows. */
const portable = [
  'test/{agents,importers,model,templates,views}/**/*.test.ts',
  'test/system/lines.properties.test.ts',
  'test/system/platform/{commands,macos,windows}.test.ts',
  'test/scenarios/portable.test.ts',
]

/** `npm run test:fast`: every unit test, and the scenarios that follow one task from the agent to its commit. */
const fast = ['test/!(scenarios)/**/*.test.ts', 'test/scenarios/task-path.test.ts']

function testFiles(mode: string): string[] {
  if (process.platform !== 'linux') return portable
  return mode === 'fast' ? fast : ['test/**/*.test.ts']
}

export default defineConfig(({mode}) => ({
  plugins: [
    {
      name: 'templates-as-text',
      transform: (source, id) => (/\.(hbs|md)$/.test(id) ? `export default ${JSON.stringify(source)}` : undefined),
    },
  ],
  test: {
    include: testFiles(mode),
    globalSetup: 'test/support/stage-package.ts',
    env: {TZ: 'UTC'},
    // These only end a test that hangs. They are far above what a busy machine needs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: {poll: {timeout: 120_000}},
    // No module is mocked, so a worker can keep what it has imported for the next file.
    isolate: false,
    maxWorkers: 3,
  },
}))
