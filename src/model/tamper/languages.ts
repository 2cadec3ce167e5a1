/**
 * Every pattern must run in linear time, because a minified bundle is source too. So repeats are bounded, or belong to
 * a match that cannot fail: an unclosed string runs to the end of its line or file.
 */
export interface Language {
  extension: RegExp
  testFile: RegExp
  /** Tests may sit in any source file. */
  inlineTests?: true
  comment: RegExp
  literal: RegExp
  /** What ends a test: its call's parenthesis, its block's brace, or a line that is no deeper than its first. */
  extent: '()' | '{}' | 'indent'
  /** The patterns below see code whose comments and strings are blanked. Without a `name`, a string follows. */
  test: RegExp
  skip: RegExp
  focus?: RegExp
  assertion: RegExp
  codeSuppression?: RegExp
  /** Sees one comment a line, without its delimiters. */
  commentSuppression?: RegExp
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({source}) => source).join('|'), 'gm')
}

const slashComment = anyOf(/\/\/.*/, /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/)
const quoted = anyOf(/"(?:[^"\\\n]+|\\[\s\S])*"?/, /'(?:[^'\\\n]+|\\[\s\S])*'?/)
const tripleQuoted = anyOf(/"""(?:[^"\\]+|\\[\s\S]|"(?!""))*(?:""")?/, /'''(?:[^'\\]+|\\[\s\S]|'(?!''))*(?:''')?/)
const regexLiteral = /\/(?<=(?:[(,=:[!&|?{;~]|=>|return)\s{0,20}\/)(?:[^/\\\n[]+|\\.|\[(?:[^\]\\\n]+|\\.)*\]?)*\/?/

const languages: Record<string, Language> = {
  javascript: {
    extension: /\.[cm]?[jt]sx?$/,
    testFile: /[._-](test|spec|cy)\.\w+$|(^|\/)(__tests__|tests?|spec|e2e)\/|(^|\/)test(-[^/]*)?\.\w+$/,
    comment: slashComment,
    // Templates nest, so the scanner finds the end of a lone backtick itself.
    literal: anyOf(quoted, /`/, regexLiteral),
    extent: '()',
    test: anyOf(
      /(?<![\w$.])(?:Deno\.)?[xf]?(?:it|test|specify)(?:\.(?:only|skip|todo|fixme|concurrent|serial|fails|failing)){0,3}\((?=\s{0,80}['"`])/,
      /(?<![\w$.])[xf]?(?:it|test)(?:\.\w{1,12}){0,3}\.(?:each|for|skipIf|runIf)(?=[(`<])/,
    ),
    skip: anyOf(
      /(?<![\w$.])(?:it|test|describe|suite|context|this|t|ctx)(?:\.\w{1,12}){0,2}\.(?:skip|skipIf|runIf|todo|fixme|fails|failing)\b/,
      /(?<![\w$.])x(?:it|test|describe|context)[.(]/,
      /['"`],\s{0,80}\{\s{0,80}(?:skip|todo): ?(?:true|['"`])/,
    ),
    focus: anyOf(
      /(?<![\w$.])(?:it|test|describe|suite|context)(?:\.\w{1,12}){0,2}\.only\b/,
      /(?<![\w$.])f(?:it|describe)\(\s{0,80}['"`]/,
    ),
    assertion: anyOf(
      /(?<![\w$.])(?:expect|assert)\w{0,40}(?:\.(?!any|\w{1,12}(?:Containing|Matching))\w{1,30}){0,2}\(/,
      /\bt\.(?:is|not|true|false|ok|equal|deepEqual|throws|throwsAsync|assert\.\w{1,30})\(/,
      /\.should[.(]/,
    ),
    commentSuppression: anyOf(
      /^@ts-(?:nocheck|ignore)\b/,
      /^(?:es|ox)lint-disable(?:-next-line|-line)?(?=$| --)/,
      /^(?:es|ox)lint-disable(?= [\w@])(?![\s\S]{0,300}lint-enable)/,
      /^(?:biome-ignore-all|biome-ignore lint(?=:)|deno-lint-ignore-file|tslint:disable$)/,
    ),
  },
  python: {
    extension: /\.py$/,
    testFile: /(^|\/)(test_[^/]*|tests?)\.py$|_test\.py$/,
    comment: /#.*/,
    literal: anyOf(tripleQuoted, quoted),
    extent: 'indent',
    test: /\bdef (?<name>test\w{0,200})\(/g,
    skip: anyOf(
      /\bmark\.(?:skip|skipif|xfail)\b/,
      /\bpytest\.(?:skip|xfail|importorskip)\(/,
      /@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b/,
      /\.skipTest\(|\braise (?:unittest\.)?SkipTest\b|\b__test__ = False/,
    ),
    focus: /\bmark\.(?:only|focus)\b/g,
    assertion: anyOf(/\bassert\b/, /\bassert\w{1,40}\(/, /\bpytest\.(?:raises|warns|fail)\(/),
    commentSuppression: anyOf(
      /(?<=^|# )(?:noqa(?! ?:)|(?:type|pyright): ?ignore(?! ?\[))\b/,
      /^(?:(?:flake8|ruff): ?noqa|mypy: ?(?:ignore-errors|disable-error-code)|pylint: ?(?:skip-file|disable ?= ?all))\b/,
    ),
  },
  go: {
    extension: /\.go$/,
    testFile: /_test\.go$/,
    comment: slashComment,
    literal: anyOf(quoted, /`[^`]*`?/),
    extent: '{}',
    test: /^func (?:\([^()\n]{1,80}\) )?(?<name>(?:Test(?!Main\()|Fuzz|Example)\w{0,200})\(/gm,
    skip: /(?:\b(?:t|tb|f)|\.T\(\))\.Skip(?:f|Now)?\(/g,
    focus: /\bF(?:It|Describe|Context)\(/g,
    assertion: anyOf(
      // The condition is what tells one check from another.
      /(?:\bif .{1,120}\{\s{1,40})?\b(?:t|tb)\.(?:Errorf?|Fatalf?|Fail|FailNow)\(/,
      /\b(?:assert|require)\.?\w{1,40}\(|\bExpect\(/,
    ),
    commentSuppression: anyOf(/^nolint(?::all\b|(?![:\w]))/, /^lint:file-ignore\b/),
  },
  rust: {
    extension: /\.rs$/,
    testFile: /(^|\/)tests\/|(^|[/_])tests?\.rs$/,
    inlineTests: true,
    comment: slashComment,
    // A lone apostrophe starts a lifetime.
    literal: anyOf(
      /\bb?r(?<hashes>#{0,9})"[\s\S]*?(?:"\k<hashes>|(?![\s\S]))/,
      /"(?:[^"\\]+|\\[\s\S])*"?/,
      /'(?:\\.|[^'\\])'/,
    ),
    extent: '{}',
    test: /#\[(?:\w{1,20}::)?(?:test|rstest|test_case)\b[^{};]{0,400}?\bfn (?<name>\w{1,200})/g,
    skip: /#\[(?:ignore\b|cfg\((?:any\(\)|false)\))/g,
    assertion: /\b(?:prop_)?assert\w{0,30}!|#\[should_panic/g,
    codeSuppression: anyOf(/#!\[allow\([\w:, ]{0,60}\)?\]?/, /#\[allow\((?:warnings|unused|clippy::all)\)\]/),
  },
  java: {
    extension: /\.java$/,
    testFile: /(^|\/)tests?\/|(Tests?|IT)\.java$|(^|\/)Test\w*\.java$/,
    comment: slashComment,
    literal: anyOf(tripleQuoted, quoted),
    extent: '{}',
    test: /@(?:Test|ParameterizedTest|RepeatedTest)\b[^;]{0,1000}?\bvoid (?<name>\w{1,200})/g,
    skip: anyOf(/@(?:Disabled\w{0,30}|Ignore)\b/, /@Test\(enabled ?= ?false/, /\bassume(?:True|False|That)\(/),
    assertion: /\b(?:assert\w{0,40}|verify\w{0,30}|fail|andExpect)\(|\bassert /g,
    // The one suppression whose rule is a string, which is blanked: three blanks stand for "all" and "PMD".
    codeSuppression: /@SuppressWarnings\(\{?" {3}"\}?\)/g,
    commentSuppression: /^(?:CHECKSTYLE: ?OFF$|NOPMD\b|NOSONAR\b)/gm,
  },
  ruby: {
    extension: /\.rb$/,
    testFile: /_(spec|test)\.rb$|(^|\/)test_[^/]*\.rb$/,
    comment: anyOf(/#.*/, /^=begin[\s\S]*?(?:^=end|(?![\s\S]))/),
    literal: anyOf(
      quoted,
      /<<[~-]['"]?(?<tag>[A-Z_]{1,30})\b[\s\S]*?(?:^[ \t]{0,80}\k<tag>$|(?![\s\S]))/,
      regexLiteral,
    ),
    extent: 'indent',
    test: anyOf(
      /\bdef (?<name>test_\w{0,200})/,
      /(?<![\w.:])[xf]?(?:it|test|specify|scenario)(?:[ (](?=['"])| (?=\{|do\b))/,
    ),
    skip: anyOf(
      /(?<![\w.:])x(?:it|specify|scenario|describe|context)\b/,
      /^[ \t]{0,80}(?:skip|pending)\b(?! ?[=.:])/,
      /['"], (?::(?:skip|pending)\b|(?:skip|pending): (?:true|['"]))/,
    ),
    focus: anyOf(/(?<![\w.:])f(?:it|describe|context) ['"A-Z]/, /['"], (?::focus|focus: true)(?= do\b)/),
    assertion: anyOf(/\b(?:expect ?[({]|is_expected\b|(?:assert|refute)\w{0,40})/, /\.(?:should|must_|wont_)/),
    commentSuppression: /^(?:(?:rubocop|standard): ?(?:disable|todo) all\b|typed: ignore\b)/gm,
  },
}

export function languageOf(path: string): Language | undefined {
  return Object.values(languages).find(({extension}) => extension.test(path))
}
