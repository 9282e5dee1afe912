import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { isCheck } from '../../src/host/checks'
import { NO_FAILURES, tally } from '../../src/host/failures'

describe('a check', () => {
  it.each([
    'npm test',
    'npm run test:unit -- --watch=false',
    'npm run -s lint',
    'pnpm --filter web typecheck',
    'cd app && CI=1 npx vitest run "a;b" 2>&1',
    'echo start; ./node_modules/.bin/tsc -p .',
    'set -o pipefail; pytest -q | tail -5',
    'set -euo pipefail\nuv run pytest | tee log',
    'python3 -m unittest',
    'node --import tsx --test',
    '(cd api && go test ./...)',
    'cargo clippy && echo ok',
    'make',
    "cat > a.py <<'E'\nx = 1 | 2\nE\npytest;",
  ])('is %j', command => expect(isCheck(command)).toBe(true))

  it.each([
    'npm test; echo done',
    'npm test || true',
    'npm test | tail',
    '! npm test',
    'npm test &',
    'echo "npm test"',
    'git commit -m "make it pass"',
    'npm install jest',
    'ls tests',
    'makepkg',
    "cat > Makefile <<'E'\nmake\nE",
  ])('is not %j', command => expect(isCheck(command)).toBe(false))

  it('is never what stands before `|| true`', () => {
    const shell = fc.string({ unit: fc.constantFrom('npm test', ' ', '&&', '|', ';', '(', ')', 'x=1', '\n') })
    fc.assert(fc.property(shell, command => !isCheck(`${command} || true`)))
  })
})

describe('failures', () => {
  const bash = (command, error) => ({ tool: 'Bash', input: { command }, error })
  const failingTests = bash('npm test', 'Exit code 1\n1 failed')
  const edit = (file_path, error) => ({ tool: 'Edit', input: { file_path }, error })
  function signals(...outcomes) {
    let failures = NO_FAILURES

    return outcomes.flatMap((outcome, index) => {
      const counted = tally(failures, outcome, 3)
      failures = counted.failures

      return counted.signal ? [`${counted.signal} at ${index + 1}`] : []
    })
  }

  it('of checks count across the edits between them', () => {
    const lint = bash('npm run lint', 'Exit code 2')
    expect(signals(failingTests, edit('a.ts'), lint, edit('a.ts'), failingTests)).toEqual(['failures at 5'])
  })

  it('start again after a passing check', () => {
    expect(signals(failingTests, failingTests, bash('npm test'), failingTests)).toEqual(['recovered at 3'])
  })

  it('leave out the red step of test-first work', () => {
    const runs = [failingTests, failingTests, failingTests, failingTests]
    expect(signals(edit('src/a.spec.ts'), ...runs)).toEqual(['failures at 5'])
  })

  it('of other tools count only when identical and in a row', () => {
    const missing = edit('a.ts', '<tool_use_error>String to replace not found</tool_use_error>')
    expect(signals(missing, missing, missing)).toEqual(['failures at 3'])
    expect(signals(missing, missing, edit('b.ts'), missing, bash('ls x', 'Exit code 2'), missing)).toEqual([])
  })

  it.each([
    bash('npm test', 'This command requires approval'),
    bash('npm test', 'Exit code 137\n[Request interrupted by user for tool use]'),
    bash('grep -r x .', 'Exit code 1'),
    edit('a.ts', "The user doesn't want to proceed with this tool use."),
  ])('are not %j', outcome => expect(signals(outcome, outcome, outcome)).toEqual([]))
})
