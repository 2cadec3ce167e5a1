export const qualityLevels = ['prototype', 'production', 'library'] as const
export type Quality = (typeof qualityLevels)[number]

export const qualityRules: Record<Quality, string> = {
  prototype: 'Prefer the simplest thing that works. Test the main path, and leave polish for later.',
  production: 'People will rely on this code. Handle errors and edge cases, and test them.',
  library: 'Other code depends on the public API. Keep it small, documented, tested and backward compatible.',
}

/** What GUARDRAILS.md says about the project as a whole. */
export interface ProjectProfile {
  purpose?: string
  quality?: Quality
  /** The path of Spec Kit's constitution, from the project's folder. */
  constitution?: string
}

export function qualityNamed(name: string | undefined): Quality | undefined {
  return qualityLevels.find((level) => level === name?.toLowerCase())
}

/** The file is the only record, so that an edit by hand counts. */
export function profileIn(guardrails: string): ProjectProfile {
  return {
    purpose: guardrails.match(/^- Purpose: *(.*\S)/m)?.[1],
    quality: qualityNamed(guardrails.match(/^- Quality: *(\w+)/m)?.[1]),
    constitution: guardrails.match(/^- Read and follow (\S*constitution\.md)/m)?.[1],
  }
}
