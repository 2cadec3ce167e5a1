import type {Agent} from '../agents/agent'
import {Problem} from '../model/problem'
import {goalCondition} from '../templates/resume-prompts'

export function requireGoalMode({
  name,
  goal = {whyNot: 'no goal mode of it is known to work without a terminal'},
}: Agent): void {
  if ('whyNot' in goal)
    throw new Problem(
      `--goal does not work with ${name}: ${goal.whyNot}.`,
      'Leave out --goal, since unfinished work gets another attempt anyway, or use Claude Code.',
    )
}

/** The prompt as the runner is to get it. */
export function asGoal({agent, goal}: {agent: Agent; goal?: boolean}, prompt: string): string {
  return goal && agent.goal && 'prompt' in agent.goal ? agent.goal.prompt(goalCondition(prompt)) : prompt
}
