import {expect, it} from 'vitest'
import {secretByName} from '../../src/model/secret-files'

it.each(
  '.env .env.local api/prod.env PROD.ENV .env-prod .env_backup app.env.local .envrc .envrc.local .dev.vars .netrc .pgpass .aws/credentials credentials.json client_secret_1.json terraform.tfstate id_rsa'.split(
    ' ',
  ),
)('%s is secret', (path) => expect(secretByName(path)).toBeDefined())

it.each(
  '.env.example .env.local.sample example.env prod.env.template .envrc.example .env.defaults .env.d.ts env.ts prod.env.js .environment secrets.py credentials.example.json .env.gpg id_rsa.pub docs/.env.md src/credentials'.split(
    ' ',
  ),
)('%s is not', (path) => expect(secretByName(path)).toBeUndefined())
