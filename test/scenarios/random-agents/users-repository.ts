import {fileURLToPath} from 'node:url'
import {plannedProject, type Scratch} from '../../support/scratch'
import {taskIds} from './nights'

/** All that is the user's alone has a line that begins with `user:`. */
export const ignoredFiles = {'.env': 'user:env\n', 'notes.db': 'user:notes\n', 'lib/mine.txt': 'user:lib\n'}

const history = `
  mkdir src docs
  seq 20 > shared.txt; echo app > src/app.js; echo run > run.sh; chmod +x run.sh
  git add -A; git commit -qm code
  git switch -qc old; echo user:old | tee old.txt >> src/app.js; git add -A; git commit -qm old; git tag v1
  git switch -q main
  printf '.env\\nnotes.db\\nlib/\\n' > .gitignore; echo guide > docs/guide.md; git add -A; git commit -qm more
  git switch -qc wip; sed -i '1i user:wip1' shared.txt; git commit -qam wip1
  echo user:wip2 > wip.txt; git add -A; git commit -qm wip2
  git switch -q main
  echo user:stash1 >> run.sh; git stash -q
  echo user:stash2 | tee idea.txt >> shared.txt; git stash -qum idea`

export function usersRepository(scripts: Record<string, string[]>): Scratch {
  const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url))
  const project = plannedProject(
    taskIds.map((id) => ({id, dependsOn: []})),
    {
      customAgents: {random: {command: beside('agent.sh')}},
      agents: {build: {agent: 'random'}},
      qualityGates: [`'${beside('gate.sh')}'`],
      limits: {attemptsPerTask: 2, consecutiveFailures: 0, noProgress: 0},
      keepAwake: false,
    },
  )
  project.env.RANDOM_AGENTS = project.root
  project.sh(`set -e${history}`)
  for (const [path, text] of Object.entries(ignoredFiles)) project.write(path, text)
  for (const [id, turns] of Object.entries(scripts)) {
    project.write(`../tasks/${id}/turn`, '0\n')
    for (const [turn, script] of turns.entries()) project.write(`../tasks/${id}/${turn}.sh`, `${script}\n`)
  }
  return project
}

export function refsOf(project: Scratch) {
  const lines = (command: string) => project.sh(command).split('\n')
  return {
    main: project.git('rev-parse', 'main'),
    refs: Object.fromEntries(
      lines('git show-ref --heads --tags | grep -v /main$').map((line) => line.split(' ').reverse()),
    ),
    stashes: lines('git stash list --format="%H %gs"'),
  }
}
