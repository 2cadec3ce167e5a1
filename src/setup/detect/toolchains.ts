import {golangciLint} from '../../model/gate-output/tools/golangci-lint'
import {type Ecosystem, when} from './ecosystem'
import {type Folder, tableAt} from './folder'

/** Of CI's flags, only those that choose what is compiled are kept. */
function cargoTest(folder: Folder, command: string): string {
  const isWorkspace = 'workspace' in tableAt(folder.data('Cargo.toml'))
  const flags = command.match(/--all-features|--(exclude|features)[ =][\w,/-]+/g) ?? []
  return ['cargo test', ...when(isWorkspace, '--workspace'), ...flags].join(' ')
}

function goPackages(folder: Folder): string {
  const modules = folder.text('go.work').match(/(?<=^(use)?\s+)\.\S*/gm) ?? ['.']
  return modules.map((path) => `${path}/...`).join(' ')
}

function wrapper(folder: Folder, name: string, installed: string): string {
  return folder.has(name) ? `./${name}` : installed
}

/** `dotnet` refuses to choose between several solutions or projects. */
function solution(folder: Folder): string {
  const files = folder.list().filter((name) => /\.(slnx?|\w*proj)$/.test(name))
  const [first] = files.sort((a, b) => Number(b.includes('.sln')) - Number(a.includes('.sln')) || a.length - b.length)
  return files.length > 1 ? ` "${first}"` : ''
}

export function dartTool(folder: Folder): string {
  return 'flutter' in tableAt(folder.data('pubspec.yaml'), 'dependencies') ? 'flutter' : 'dart'
}

/** The build folder ignores itself, so the tree stays clean whatever the repository ignores. */
function cmakeGate(folder: Folder): string {
  const build = 'cmake-build-gates'
  const testOptions = folder.text('CMakeLists.txt').match(/(?<=option *\(\s*)\w*(BUILD|ENABLE)_TEST(S|ING)?\b/gi) ?? []
  const hasTests = /enable_testing|include *\( *CTest|add_subdirectory *\( *tests?\b/i.test(
    folder.text('CMakeLists.txt'),
  )
  return [
    `cmake -E make_directory ${build}`,
    `cmake -E echo "*" > ${build}/.gitignore`,
    [`cmake -S . -B ${build}`, ...testOptions.map((name) => `-D${name}=ON`)].join(' '),
    `cmake --build ${build}`,
    ...when(hasTests, `ctest --test-dir ${build} --output-on-failure --no-tests=error`),
  ].join(' && ')
}

const rakeTask = (folder: Folder, name: string, sign: RegExp): string[] =>
  when(sign.test(folder.text('Rakefile')), `rake ${name}`)

export const toolchains: Ecosystem[] = [
  {
    name: 'rust',
    marker: /^Cargo\.toml$/,
    tools: [
      ['lint', /^cargo clippy/],
      ['format', /^cargo fmt/],
      ['test', /^cargo (test|nextest run)/, cargoTest],
    ],
    usual: () => ['cargo test'],
  },
  {
    name: 'go',
    marker: /^go\.(mod|work)$/,
    tools: [
      ['lint', /^(go vet|staticcheck)/],
      ['lint', /^golangci-lint run/, (_, call) => withGolangciFlags(call)],
      ['test', /^go test/, (folder) => `go test ${goPackages(folder)}`],
    ],
    usual: (folder) => [`go vet ${goPackages(folder)}`, 'go test'],
  },
  {
    name: 'maven',
    marker: /^pom\.xml$/,
    tools: [
      [
        'test',
        /^(\.\/mvnw|mvn)(?=.* (test|verify|package|install)\b)(?!.*skipTests)/,
        (folder, command) =>
          `${wrapper(folder, 'mvnw', 'mvn')} -B --fail-at-end ${/ (verify|install)\b/.test(command) ? 'verify' : 'test'}`,
      ],
    ],
    usual: () => ['mvn test'],
  },
  {
    name: 'gradle',
    marker: /^(build|settings)\.gradle(\.kts)?$/,
    tools: [
      [
        'test',
        /^(\.\/gradlew|gradle)(?=.* (test|check|build)( |$))/,
        (folder, command) =>
          `${wrapper(folder, 'gradlew', 'gradle')} ${/ (check|build)\b/.test(command) ? 'check' : 'test'} --continue`,
      ],
    ],
    usual: () => ['gradle check'],
  },
  {
    name: 'dotnet',
    marker: /\.(slnx?|[cf]sproj)$/,
    tools: [
      ['format', /^dotnet format/],
      ['test', /^dotnet test/, (folder) => `dotnet test${solution(folder)}`],
    ],
    usual: () => ['dotnet test'],
  },
  {
    name: 'ruby',
    marker: /^(Gemfile|Rakefile)$/,
    tools: [
      ['lint', /^(bin\/)?(rubocop|standardrb|rake (rubocop|standard)$)/],
      ['test', /^(bin\/)?(rspec|rake (test|spec)$|rails test$)/],
    ],
    launcher: (folder) => (folder.has('Gemfile') ? 'bundle exec ' : ''),
    usual: (folder) => [
      when(folder.has('.rubocop.yml') && /rubocop/.test(folder.text('Gemfile.lock', 'Gemfile')), 'rubocop'),
      [
        ...when(folder.has('.rspec'), 'rspec'),
        ...rakeTask(folder, 'spec', /RSpec::Core|(task|TestTask\.new)\W+spec\b/),
        ...rakeTask(folder, 'test', /TestTask|task\W+test\b|load_tasks/),
        ...when(folder.has('spec'), 'rspec'),
      ],
    ],
  },
  {
    name: 'php',
    marker: /^composer\.json$/,
    tools: [
      ['types', /^(phpstan|psalm)(?= |$)/],
      ['format', /^(phpcs|php-cs-fixer|pint)(?= |$)/],
      ['test', /^(phpunit|pest)(?= |$)/],
    ],
    launcher: () => 'vendor/bin/',
    usual: (folder) => [
      ['composer phpstan', 'composer analyse'],
      'composer lint',
      [
        'composer test',
        ...when(folder.has('tests/Pest.php'), 'pest'),
        ...when(folder.has('phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'), 'phpunit'),
      ],
    ],
  },
  {
    name: 'elixir',
    marker: /^mix\.exs$/,
    tools: [
      ['build', /^mix compile(?=.*--warnings-as-errors)/],
      ['lint', /^mix credo/],
      ['format', /^mix format/],
      ['test', /^mix test/],
    ],
    usual: () => ['mix test'],
  },
  {
    name: 'swift',
    marker: /^Package\.swift$/,
    tools: [
      ['lint', /^swiftlint/],
      ['test', /^swift test/, () => 'swift test'],
    ],
    usual: (folder) => when(folder.text('Package.swift').includes('testTarget'), 'swift test'),
  },
  {
    name: 'dart',
    marker: /^pubspec\.yaml$/,
    tools: [
      ['lint', /^(dart|flutter) analyze/],
      ['format', /^dart format/],
      ['test', /^(dart|flutter) test/, (folder) => `${dartTool(folder)} test`],
    ],
    usual: (folder) => [`${dartTool(folder)} analyze`, when(folder.has('test'), 'dart test')],
  },
  {
    name: 'deno',
    marker: /^deno\.jsonc?$/,
    tools: [
      ['types', /^deno check/],
      ['lint', /^deno lint/],
      ['format', /^deno fmt/],
      ['test', /^deno test/],
    ],
    usual: (folder) => [
      'deno task check',
      'deno task lint',
      ['deno task test', ...when(!folder.has('package.json'), 'deno test')],
    ],
  },
  {
    name: 'zig',
    marker: /^build\.zig$/,
    tools: [
      ['format', /^zig fmt/],
      ['test', /^zig (build test|test)/],
      ['build', /^zig build$/],
    ],
    usual: (folder) => [folder.text('build.zig').includes('"test"') ? 'zig build test' : 'zig build'],
  },
  {
    name: 'cmake',
    marker: /^CMakeLists\.txt$/,
    tools: [['test', /^ctest/, cmakeGate]],
    usual: () => ['ctest'],
  },
]

/** By default it also gives up when another task's gate is running it. */
function withGolangciFlags(call: string): string {
  const flags = [...(golangciLint.flagsToShowAll ?? []), '--allow-serial-runners']
  return [call, ...flags.filter((flag) => !call.includes(flag.replace('=0', '')))].join(' ')
}
