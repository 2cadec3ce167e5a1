/** The suggestions that no case runs, by the reason. Prefer a case to a new entry. */
export const notRun: Record<string, Record<string, string>> = {
  'They are no suggestions': {'project/json-file.ts': 'reads', 'ui/help.ts': '*'},
  'They need a terminal, or lead to `notify setup`, which does': {
    'api/notifications.ts': 'init, notify test, notify setup',
    'commands/init.ts': 'doctor',
    'loops/plan/spec-author.ts': 'spec new',
    'notify/telegram-client.ts': 'notify setup',
    'setup/doctor/telegram.ts': 'notify setup, notify test',
    'setup/telegram-questions.ts': 'notify setup',
    'ui/init-summary.ts': 'notify setup',
    'ui/live-lines.ts': 'answer',
  },
  'They carry -C, and all-projects.test.ts pastes them': {
    'views/project-summary.ts': 'answer, task show, resume, status',
  },
  'They stand for what another loop was told, and habits.test.ts pastes them': {'ui/habits/advice.ts': '*'},
  'They need issues on GitHub': {'ui/import-lines.ts': 'plan, plan', 'model/issue-spec.ts': 'import'},
  'Their state is costly to bring about, and a case runs the same command': {
    'api/init.ts': 'agents',
    'attempt/allowances.ts': 'stop',
    'loops/build/audits.ts': 'build',
    'loops/build/replans.ts': 'build',
    'loops/plan/planner.ts': 'task edit',
    'model/ignore-advice.ts': 'init',
    'notify/alerts.ts': 'status, plan',
  },
  'It needs an image that Telegram refuses': {'notify/telegram.ts': 'report'},
}
