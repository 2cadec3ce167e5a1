import {type Block, blocksOf, isList} from './markdown'

/** What a drafted spec lacks, in words for the agent that wrote it. */
export function specLacks(text: string, needsAssumptions: boolean): string[] {
  const nodes = blocksOf(text)
  const isHeading = (node: Block, deepest: number): boolean => node.type === 'heading' && node.level <= deepest
  const section = (name: string): Block[] => {
    const named = new RegExp(String.raw`^\P{L}*${name}`, 'iu')
    const start = nodes.findLastIndex((node) => isHeading(node, 2) && named.test(node.text))
    const end = nodes.findIndex((node, index) => index > start && isHeading(node, 2))
    return start < 0 ? [] : nodes.slice(start + 1, end < 0 ? undefined : end)
  }
  const has = {
    'a "# Title"': nodes.some((node) => isHeading(node, 1)),
    'text under "## Goal"': section('goal').length > 0,
    'text under "## Scope"': section('scope').length > 0,
    'a numbered list under "## Requirements"': section('requirements').some(({type}) => type === 'ordered_list'),
    'a list under "## Acceptance criteria"': section('acceptance criteria').some(isList),
    'text under "## Assumptions"': !needsAssumptions || section('assumptions').length > 0,
  }
  return Object.entries(has).flatMap(([part, present]) => (present ? [] : part))
}
