import { namesBehind } from './file-kinds';

// `.npmrc` is absent on purpose: a project's own is mostly settings, and its tokens are masked by name.
const CREDENTIAL_NAMES = [
  // .env, .envrc, .env.local and prod.env, not .environment
  /\.env(?:rc)?(?:[._-].*)?/,
  /.*\.env/,
  /\.flaskenv|\.dev\.vars|\.secrets/,
  // id_rsa and id_ed25519_work, not id_rsa.pub
  /id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?|ssh_host_\w+_key/,
  /.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate)/,
  // Where tools keep their logins
  /[._]netrc|\.pgpass|pgpass\.conf|\.git-credentials|\.pypirc|\.htpasswd|\.my\.cnf|\.s3cfg/,
  /\.vault-token|\.dockercfg|kubeconfig|\.?credentials\.(?:json|toml|tfrc\.json)/,
  /application_default_credentials\.json|client_secret[\w.-]*\.json/,
];
const CREDENTIAL_NAME = new RegExp(`^(?:${CREDENTIAL_NAMES.map(({ source }) => source).join('|')})$`, 'i');

/** `.env.example` and `sample.env`. */
const EXAMPLE_NAME =
  /[._-](?:example|sample|template|tmpl|tpl|dist|schema)(?![\w-])|^(?:example|sample|template)\.env\b/i;
/** `.env.d.ts`. */
const SOURCE_NAME = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|md)$/i;

/** `.aws/credentials`, not `src/credentials`. */
const IN_TOOL_FOLDER =
  /(?:^|[\\/])\.(?:(?:aws|gem|cargo)[\\/]credentials|kube[\\/]config|docker[\\/]config\.json)$/i;
/** In characters: enough for that pattern, which is slow to fail on a long path. */
const FOLDER_END = 12;

/** Whether a file exists to hold credentials, or is a backup of one, so that none of its values is safe to show. */
export function isCredentialFile(path: string): boolean {
  const nameStart = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
  const folder = path.slice(Math.max(0, nameStart - FOLDER_END), nameStart);
  const name = path.slice(nameStart);
  const isCredentialName = (one: string): boolean =>
    CREDENTIAL_NAME.test(one) ? !SOURCE_NAME.test(one) : IN_TOOL_FOLDER.test(folder + one);
  return namesBehind(name).some(isCredentialName) && !EXAMPLE_NAME.test(name);
}
