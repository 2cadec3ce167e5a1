import type {RootContent} from 'mdast'
import {fromMarkdown} from 'mdast-util-from-markdown'

/** What a drafted spec lacks, in words for the agent that wrote it. */
export function specLacks(text: string, needsAssumptions: boolean): string[] {
  const nodes = fromMarkdown(text).children
  const isHeading = (node: RootContent, deepest: number): boolean => node.type === 'heading' && node.depth <= deepest
  const source = ({position}: RootContent): string => text.slice(position?.start.offset, position?.end.offset)
  const section = (name: string): RootContent[] => {
    const named = new RegExp(String.raw`^\P{L}*${name}`, 'iu')
    const start = nodes.findLastIndex((node) => isHeading(node, 2) && named.test(source(node)))
    const end = nodes.findIndex((node, index) => index > start && isHeading(node, 2))
    return start < 0 ? [] : nodes.slice(start + 1, end < 0 ? undefined : end)
  }
  const has = {
    'a "# Title"': nodes.some((node) => isHeading(node, 1)),
    'text under "## Goal"': section('goal').length > 0,
    'text under "## Scope"': section('scope').length > 0,
    'a numbered list under "## Requirements"': section('requirements').some(
      (node) => node.type === 'list' && node.ordered,
    ),
    'a list under "## Acceptance criteria"': section('acceptance criteria').some(({type}) => type === 'list'),
    'text under "## Assumptions"': !needsAssumptions || section('assumptions').length > 0,
  }
  return Object.entries(has).flatMap(([part, present]) => (present ? [] : part))
}
