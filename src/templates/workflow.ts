import workflow from './scaffold/workflow.yml.hbs'
import install from './scaffold/workflow-install.yml.hbs'

const noInstaller = 'echo "::error::Put the command that installs your agent into this step."; exit 1'

/** Not filled in by Handlebars, whose braces are GitHub's too. `folder` is the project's, from the repository's root. */
export function workflowText(folder: string, installAgent: string = noInstaller): string {
  const values: Record<string, string> = {
    '%PROJECT%': JSON.stringify(folder || '.'),
    '%INSTALL%': install.trimEnd(),
    '%AGENT%': JSON.stringify(installAgent),
  }
  return workflow.replace(/%[A-Z]+%/g, (name) => values[name] ?? name)
}
