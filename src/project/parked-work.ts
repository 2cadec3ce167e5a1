import {parkedPrefix} from '../model/parked-branch'
import {gitOutput} from '../system/repository'
import type {Project} from './locate'

export function parkedBranches({repository}: Project): Set<string> {
  if (!repository) return new Set()
  const args = ['for-each-ref', '--format=%(refname:lstrip=2)', `refs/heads/${parkedPrefix}`]
  return new Set(gitOutput(repository.root, args).split('\n').filter(Boolean))
}
