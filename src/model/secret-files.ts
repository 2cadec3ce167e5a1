const example = /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema)([._-]|$)/
const source =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|php|cs|c|cc|cpp|h|exs?|lua|vue|svelte|html|css|md|mdx|rst|snap|j2|hbs)$/
/** Made to be committed. */
const encrypted = /\.(enc|gpg|age|asc|sops|vault)(\.|$)/

const secrets = [
  /^\.env([._-]|$)|\.env$|\.env\.(local|prod|production|staging|dev|development)$/,
  /^\.(envrc|flaskenv|dev\.vars|secrets?)(\.|$)/,
  /^[._]netrc$|^\.(pgpass|pypirc|htpasswd|git-credentials|s3cfg|vault-token)$/,
  /^(secrets?|credentials)\.(json|toml|ini|properties|tfvars)$|^client_secret.*\.json$/,
  /\.tfstate(\.backup)?$/,
]

/** What a file's name says that it is, if that is something secret. */
export function secretByName(path: string): string | undefined {
  const lower = path.toLowerCase()
  const name = lower.slice(lower.lastIndexOf('/') + 1)
  if (/^id_(rsa|dsa|ecdsa|ed25519)$|\.(p12|pfx|ppk|jks)$/.test(name)) return 'a private key'
  if ([example, source, encrypted].some((kind) => kind.test(name))) return undefined
  const isSecret = secrets.some((kind) => kind.test(name)) || /(^|\/)\.aws\/credentials$/.test(lower)
  return isSecret ? 'a secrets file' : undefined
}
