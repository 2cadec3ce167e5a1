import {homedir} from 'node:os'
import {join} from 'node:path'

type Env = NodeJS.ProcessEnv

const below = (folder: string, names: string): string[] => names.split(/\s+/).map((name) => join(folder, name))
const named = (env: Env, names: string): string[] =>
  names.split(/\s+/).flatMap((name) => env[name]?.replace(/^unix:(\/\/|path=)|,guid=.*/g, '').split(':') ?? [])

export function cacheHome(env: Env): string {
  return env.XDG_CACHE_HOME || join(homedir(), '.cache')
}

/** Named one by one, since shells and editors run code from the rest of ~/.cache. */
export function packageCaches(env: Env): string[] {
  return [
    ...below(
      homedir(),
      `.npm .yarn/berry .bun/install/cache .local/share/pnpm/store .cargo/registry .cargo/git go/pkg .m2/repository
       .gradle/caches .gradle/wrapper .gradle/daemon .gradle/native .nuget/packages .bundle/cache`,
    ),
    ...below(cacheHome(env), 'pnpm yarn node node-gyp deno pip uv pypoetry pre-commit go-build composer'),
  ]
}

/** Folders full of sockets: those of the desktop, the session's bus, key agents and rootless container engines. */
export function runtimeFolders(env: Env): string[] {
  return [`/run/user/${process.getuid?.()}`, ...named(env, 'XDG_RUNTIME_DIR')]
}

export function credentials(env: Env): string[] {
  return [
    ...below(
      homedir(),
      `.ssh .gnupg .aws .azure .kube .docker .oci .netrc .git-credentials .git-credential-cache .vault-token .pypirc
       .terraform.d .cargo/credentials.toml .password-store .1password .local/share/keyrings .Xauthority .colima .lima
       .local/share/containers/podman`,
    ),
    ...below(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'gcloud gh glab-cli doctl op rclone git/credentials'),
    join(cacheHome(env), 'git/credential'),
    ...below('/run', 'docker.sock docker podman containerd crio dbus libvirt screen snapd.socket'),
    '/var/run/docker.sock',
    '/var/snap/lxd/common/lxd/unix.socket',
    '/var/lib/incus/unix.socket',
    ...named(
      env,
      `SSH_AUTH_SOCK GNUPGHOME XAUTHORITY DBUS_SESSION_BUS_ADDRESS DOCKER_HOST CONTAINER_HOST DOCKER_CONFIG KUBECONFIG
       AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG AZURE_CONFIG_DIR GH_CONFIG_DIR`,
    ),
  ].filter((path) => path.startsWith('/'))
}
