import {defineConfig} from 'vitest/config'

export default defineConfig({
  plugins: [
    {
      name: 'templates-as-text',
      transform: (source, id) => (/\.(hbs|md)$/.test(id) ? `export default ${JSON.stringify(source)}` : undefined),
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/stage-package.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
})
