/**
 * Something that is typed to another loop. In `theirs` and `ours`, a word in capitals stands for the user's own
 * argument, and one in brackets may be left out.
 */
export interface Habit {
  /** Each spelling: a flag, or all the words that are no flags. */
  theirs: string[]
  /** The command that does it here. Without one, the habit goes along with any command that runs an agent. */
  command?: string
  /** The command for when nothing else that was typed names one. */
  alone?: string
  /** What follows the command. */
  ours?: string
  /** The task list that it works from. */
  taskFile?: string
  note?: string
}

/** A difference that no command line shows, so that only the manual tells of it. Both sides are Markdown. */
interface Difference {
  there: string
  here: string
}

export const barePrompt: Habit = {theirs: ['"PROMPT"'], command: 'loop', ours: '"PROMPT"'}
export const theirTaskFile = '.ralph/ralph-tasks.md'

const isDefault = 'That is the default.'
const ownAgents = 'Your own agents go under `customAgents` in `.ralph-wiggum/config.json`.'

/**
 * By region of docs/coming-from.md. Of two commands, the one listed first wins.
 * @public `npm run docs` reads it.
 */
export const habitsByLoop: Record<string, (Habit | Difference)[]> = {
  'version-1': [
    {there: '`init`, `plan`, `build`, `status`, `stop`, `logs`, `agents`', here: 'The same'},
    {theirs: ['start plan'], command: 'plan'},
    {theirs: ['start build', 'start'], command: 'build'},
    {theirs: ['list'], command: 'status', ours: '--all'},
    {there: '`.ralph/IMPLEMENTATION_PLAN.md`', here: '`import .ralph/IMPLEMENTATION_PLAN.md`'},
    {there: '`PROMPT_build.md`', here: '`GUARDRAILS.md`, or `build --prompt-template FILE`'},
    {there: 'Copying the skill by hand', here: '`init --skill`'},
  ],
  'open-ralph-wiggum': [
    {theirs: ['--status'], command: 'status'},
    {theirs: ['--add-context TEXT'], command: 'hint', ours: 'TEXT'},
    {theirs: ['--clear-context'], command: 'hint', ours: '--clear'},
    {theirs: ['--list-tasks'], command: 'task list'},
    {theirs: ['--add-task TEXT'], command: 'task add', ours: 'TEXT'},
    {theirs: ['--remove-task INDEX'], command: 'task remove', ours: 'ID'},
    {theirs: ['--tasks', '-t'], alone: 'build', taskFile: theirTaskFile},
    {
      theirs: ['--task-promise TEXT'],
      alone: 'build',
      note: 'The prompt names our marker for done, and `<promise>READY_FOR_NEXT_TASK</promise>` counts too.',
    },
    barePrompt,
    {theirs: ['-f FILE', '--file FILE', '--prompt-file FILE', 'FILE'], command: 'loop', ours: '--prompt-file FILE'},
    {theirs: ['--verbose-tools', '--stream'], ours: '-v'},
    {theirs: ['--no-stream'], note: `${isDefault} \`-v\` and \`logs\` show the agent's output.`},
    {theirs: ['--allow-all', '--questions'], note: isDefault},
    {theirs: ['--last-activity-timeout DURATION'], ours: '--idle-timeout DURATION'},
    {theirs: ['--config FILE', '--init-config [FILE]'], alone: 'agents', note: ownAgents},
    {there: '`--max-iterations`, unlimited by default', here: 'The same, 25 by default; 0 lifts it'},
    {there: '`--completion-promise`, `--abort-promise`, `--model`, `--rotation`', here: 'The same'},
    {there: '`--no-plugins`, `--no-commit`, `--no-allow-all`, `--no-questions`', here: 'The same'},
  ],
  'pageai-ralph-loop': [
    {there: '`npx @pageai/ralph-loop`', here: '`init`'},
    {there: 'The `prd-creator` skill', here: '`spec new "an idea"`, then `plan`'},
    {there: '`.agent/tasks.json` and its detail files', here: '`import .agent/tasks.json`'},
    {there: '`.agent/prd/SUMMARY.md`', here: "The imported spec's `context`, which each task's prompt holds"},
    {theirs: ['-n N', '--max-iterations N'], alone: 'build', ours: '-n N'},
    {theirs: ['--once'], alone: 'build', ours: '--once'},
    {theirs: ['--agent AGENT'], alone: 'build', ours: '--agent AGENT'},
    {there: '`.agent/STEERING.md`', here: '`.ralph-wiggum/STEERING.md`, or `task add TEXT --first`'},
    {there: '`BLOCKED:` and `DECIDE:` promises', here: 'Understood; the task is parked and the run goes on'},
    {there: 'Exit 1 at the limit, 2 or 3 when it needs you', here: 'Exit 4 at a cap, 3 when it needs you'},
  ],
  scripts: [
    {theirs: ['once'], command: 'build', ours: '--once'},
    {theirs: ['run'], command: 'build'},
    {theirs: ['run N', 'build N', 'N'], command: 'build', ours: '-n N'},
    {theirs: ['plan N'], command: 'plan', ours: '-n N'},
    {theirs: ['--rlm-context FILE', '--rlm FILE'], ours: '--reference FILE'},
    {there: 'A `while` loop that pipes `PROMPT.md` to an agent', here: '`loop --prompt-file PROMPT.md`'},
    {there: 'Searching the output for a promise', here: '`--completion-promise TEXT`'},
    {there: 'Running the tests between rounds', here: '`--gate "npm test"`'},
    {there: '`prd.json`, `fix_plan.md`, `IMPLEMENTATION_PLAN.md`', here: '`import FILE`, then `build`'},
    {there: '`nohup` or `tmux`', here: '`build --detach`'},
  ],
}

export const habits: readonly Habit[] = Object.values(habitsByLoop)
  .flat()
  .filter((row) => 'theirs' in row)
