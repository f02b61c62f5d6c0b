import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isCredentialFile } from '../../../../src-vscode/secrets/credential-files';
import { findSecrets, findSecretsIn } from '../../../../src-vscode/secrets/find-secrets';
import { maskByName } from '../../../../src-vscode/secrets/names';
import { maskSecrets } from '../../../../src-vscode/secrets/secret';
import { seeded } from '../../../rig/random';
import { TOKEN } from '../../../rig/token';

const random = seeded(1);
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const ALNUM = UPPER + 'abcdefghijklmnopqrstuvwxyz';
const noise = (length: number, alphabet = ALNUM): string =>
  Array.from({ length }, () => random.pick([...alphabet])).join('');
const mask = (text: string, file?: string): string =>
  maskSecrets(text, findSecrets(text, { credentialFile: file }));

/** Each text marks its secrets «like this». */
function assertMasks(texts: string[], file?: string): void {
  assert.deepEqual(
    texts.map((text) => mask(text.replace(/[«»]/g, ''), file)),
    texts.map((text) => text.replace(/«[^»]*»/g, '[masked]')),
  );
}

const BEGIN = '-----BEGIN RSA PRIVATE' + ' KEY-----';
const END = BEGIN.replace('BEGIN', 'END');
const keyBody = (): string[] =>
  [64, 64, 64, 4 + 4 * random.int(15)].map((n) => `«${noise(n, ALNUM + '+/')}»`);

test('credential files are told by name, with either slash and in any case', () => {
  const paths = String.raw`.env a/.env.local C:\app\.ENV prod.env .env.local.php .envrc .ssh/id_rsa id_ed25519_work tls/a.pem a.key a.p12 .netrc _netrc .pgpass .git-credentials /home/a/.aws/credentials C:\a\.kube\config .pypirc terraform.tfstate`;
  assert.deepEqual(
    paths.split(' ').filter((path) => !isCredentialFile(path)),
    [],
  );
});

test('examples, public keys and source with similar names are ordinary', () => {
  const paths =
    '.env.example .env.local.sample .env.template example.env id_rsa.pub env.ts .env.d.ts .env/lib/a.py .environment key.ts src/credentials config .npmrc id_rsa_test.go';
  assert.deepEqual(paths.split(' ').filter(isCredentialFile), []);
});

const BACKUP_ENDINGS = [
  '.old',
  '.bak',
  '.orig',
  '~',
  '.2024-01-01',
  '.1',
  '-old',
  '_bak',
  '.~2~',
  ' (copy)',
  '.txt',
];

test('a backup has the syntax of its original', () => {
  const text = 'db_password = tulip\npassword: lantern\n';
  const masked = (path) => maskSecrets(text, findSecrets(text, { path }));
  assert.equal(masked('odoo.conf'), 'db_password = [masked]\npassword: [masked]\n');
  for (const path of ['etc/odoo.conf', 'app.py', 'run.sh', '.msmtprc', 'config']) {
    for (const ending of [...BACKUP_ENDINGS, '.dist', '.j2'])
      assert.equal(masked(path + ending), masked(path), path + ending);
  }
  assert.equal(masked('Node.js.md'), masked('notes'));
});

test('the backup of a credential file is one, and that of an example or a public key is not', () => {
  const backupsOf = (paths) =>
    paths.split(' ').flatMap((path) => BACKUP_ENDINGS.map((ending) => path + ending));
  const credentials = backupsOf(
    '.env prod.env id_rsa a.key .netrc .pgpass .aws/credentials .docker/config.json',
  );
  assert.deepEqual(
    credentials.filter((path) => !isCredentialFile(path)),
    [],
  );
  assert.deepEqual(backupsOf('id_rsa.pub a.key.ts src/credentials').filter(isCredentialFile), []);
  assert.deepEqual(['.env.example~', 'sample.env.old', 'a.key.dist'].filter(isCredentialFile), []);
  assertMasks(['machine host login «ann»'], '.netrc.old');
});

test('a provider’s token is masked and named wherever it stands', () => {
  const tokens = {
    'AWS access key': 'AKIA' + noise(16, UPPER),
    'GitHub token': 'ghp_' + noise(36),
    'GitLab token': 'glpat-' + noise(20),
    'Slack token': 'xoxb-' + '1234-5678-' + noise(24),
    'Stripe key': 'sk_live_' + noise(24),
    'OpenAI key': 'sk-proj-' + noise(80),
    'Anthropic key': 'sk-ant-' + 'api03-' + noise(90),
    'Google API key': 'AIza' + noise(35),
    'npm token': 'npm_' + noise(36),
    'PyPI token': 'pypi-Ag' + noise(90),
    'Hugging Face token': 'hf_' + noise(34),
    'SendGrid key': `SG.${noise(22)}.${noise(43)}`,
    'JSON web token': `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`,
  };
  for (const [kind, token] of Object.entries(tokens)) {
    assertMasks(
      ['@', 'f("@");', '-@', '"a\\n@"', '\x1b[32m@\x1b[0m', 'Use @.'].map((text) =>
        text.replace('@', `«${token}»`),
      ),
    );
    assert.deepEqual(
      findSecrets(`API_KEY=${token}`).map((secret) => secret.kind),
      [kind],
    );
  }
});

test('a private key loses its body and keeps its wrapping', () => {
  for (let round = 0; round < 200; round++) {
    const body = keyBody();
    const lines = [BEGIN, ...body, END];
    assertMasks([
      lines.join('\n'),
      `{"private_key": "${lines.join('\\n')}\\n"}`,
      `key: |\n${lines.map((line) => `    ${line}\n`).join('')}next: value`,
      `String pem = ${lines.map((line) => `"${line}\\n"`).join('\n  + ')};`,
      lines.map((line) => `pem.append("${line}");`).join('\n'),
      ...['+', '-', ' '].map((prefix) => lines.map((line) => prefix + line).join('\n')),
      [
        BEGIN,
        'Proc-Type: 4,ENCRYPTED',
        `DEK-Info: AES-128-CBC,«${noise(32, '0123ABCD')}»`,
        '',
        ...body,
        END,
      ].join('\n'),
      ['Private-Lines: 4', ...body, 'Private-MAC: 00'].join('\n'),
    ]);
  }
});

test('a private key is masked though its first or last line is cut off', () => {
  const body = keyBody();
  assertMasks([
    [BEGIN, ...body].join('\n'),
    [BEGIN, ...body.slice(0, 2), 'user@host:~$ ls'].join('\n'),
    [...body, END, '$ ls'].join('\n'),
    `@@ -9,3 +9,3 @@\n ${body[0]}\n-${body[1]}\n+${body[2]}\n ${END}`,
  ]);
});

test('a hunk from the middle of a private key is masked without either marker', () => {
  const hunk = (lines: string[]): string => `@@ -9,4 +9,4 @@\n${lines.join('\n')}\n`;
  for (let round = 0; round < 200; round++) {
    const lines = (wrap: (line: string) => string): string[] =>
      [...' -+ '].map((sign) => sign + wrap(`«${noise(64, ALNUM + '+/')}»`));
    assertMasks([
      hunk(lines((line) => line)),
      hunk(lines((line) => `    "${line}\\n"`)),
      hunk([...lines((line) => line), ' «QUJDa1JE==»']),
    ]);
  }
  assertMasks([
    hunk(['+-----BEGIN CERTIFICATE-----', `+${noise(64)}`, `+${noise(64)}`]),
    hunk([...'-+'].map((sign) => sign + noise(64, '0123456789abcdef'))),
    hunk([...'-+'].map((sign) => `${sign}  integrity: sha512-${noise(86)}==`)),
  ]);
});

test('passwords in URLs and connection strings are masked', () => {
  assertMasks([
    'postgres://app:«hunter2»@db.internal:5432/app',
    'redis://:«p@ss-w0rd»@cache',
    'https://app:«Xk9,fT2qLm»@host/x',
    'smtp://bot:«Tr0ub4dor3»@mail.example.com,ops@corp.test',
    'postgresql+asyncpg://app:«Xk9/fT2?qLm»@db/x',
    'psql "host=db user=app password=«Tr0ub4dor3»"',
    `https://«${noise(40)}»@git.internal/a.git`,
    `AccountName=a;AccountKey=«${noise(86)}==»;EndpointSuffix=b`,
    'Server=x;Uid=sa;Pwd=«Hunter2x9»; Server=y; PWD=«Hunter2x9»;',
    'Server=db;User Id=sa;Password=«Hunter2!»;',
    `aws_secret_access_key = «${noise(20)}/${noise(19)}»`,
    `//registry.internal/:_authToken=«${noise(12)}»`,
  ]);
});

test('a password in an address may hold a slash, a question mark or a hash', () => {
  const passwords = [
    'k9Xq/7Lm2+Vt4Rz8',
    'k9Xq?7Lm2',
    'k9Xq#7Lm2/a',
    'open/sesame',
    '12/7Lm2+Vt4Rz8',
    '/k9Xq7Lm2',
    'k9Xq7Lm2/',
    'k9/Xq@7Lm2',
    'k9@Xq/7Lm2',
    '$k9Xq/7Lm2',
  ];
  assertMasks(
    [
      'https://ann:%@host/',
      'git clone ftp://ann.lee:%@10.0.0.1:21/a@b',
      '"smtp://ann@corp.test:%@mail"',
      'redis://:%@cache',
    ].flatMap((address) => passwords.map((password) => address.replace('%', () => `«${password}»`))),
  );
  const generated = Array.from({ length: 2000 }, () => noise(24, ALNUM + '+/'));
  const missed = generated.filter((one) => mask(`https://ann:${one}@host/`) !== 'https://ann:[masked]@host/');
  assert.ok(missed.length <= 4, missed.join('\n'));
});

test('an address with a port and an at sign in its path stays', () => {
  assertMasks([
    'https://host:8080/a@b https://cdn:443/@scope/pkg@1 http://host:8080#ann@corp http://[::1]:80/a@b',
    'http://host:8080?to=ann@corp.test http://web:80/users/aB3cD4@corp http://host:port/a@b file://C:/Users/ann@corp',
    'http://host:${port}/pkg@1 http://host:%d/pkg@1 git+ssh://git@github.com:org/repo@v1',
  ]);
  assertMasks(['https://ann:«hunter22»@host/@scope/pkg@1', 'https://ann:«hunter22»@host/Ab3Cd4@2x.png']);
});

test('authorization headers are masked in commands, dumps, JSON and code', () => {
  assertMasks([
    'curl -H "Authorization: Bearer «abc123def456»" localhost',
    `> authorization: Basic «${btoa('ann:hunter2')}»`,
    `{"Authorization": "Bearer «${noise(30)}»"}`,
    `request.setHeader('Authorization', 'Token «${noise(30)}»');`,
    `headers["Authorization"] = "Bearer «${noise(30)}»"`,
    'X-Api-Key: «abc123def456»',
    '{Authorization: Bearer «abc123def456»} map[Authorization:[Bearer «abc123def456»]]',
    ...['OAuth', 'SSWS', 'Api-Key'].map((scheme) => `Authorization: ${scheme} «abc123def456»`),
  ]);
});

test('an authorization header is masked whatever its scheme', () => {
  const hex = '6629fae49393a05397450978507c4ef1';
  assertMasks([
    `Authorization: Digest username="ann", realm="shop", nonce="«${hex}»", uri="/a", response="«${hex}»"`,
    `"Authorization": "Digest username=\\"ann\\", response=\\"«${hex}»\\""`,
    `Authorization: AWS4-HMAC-SHA256 SignedHeaders=host;x-amz-date, Signature=«${hex}»`,
    `Authorization: OAuth oauth_version="1.0", oauth_signature="«k3Jd8sQ1zX7vB2nM9pL4%3D»"`,
    `curl -H 'Proxy-Authorization: GenieKey «eb243592-faa2-4ba2»' localhost`,
    `Authorization: Zoho-oauthtoken «1000.${hex}»\nAuthorization: Hawk «k3Jd8sQ1zX7vB2nM9pL4==»`,
    'Authorization: requires administrator-rights\nAuthorization: Digest response="${response}"',
  ]);
});

test('a named value is masked however long it is', () => {
  const long = noise(20_000, ALNUM + '+/');
  const forms = [
    'password: %\nport: 1',
    '{"client_secret": "%", "a": 1}',
    'API_TOKEN=% run',
    '<password>%</password>',
    'run --token % -v',
    'Authorization: Bearer %',
  ];
  assertMasks(forms.map((form) => form.replace('%', `«a${long}»`)));
  assertMasks([`secret: |\n${Array.from({ length: 80 }, () => `  «a1${noise(62)}»\n`).join('')}port: 1`]);
});

test('credentials on a command line are masked', () => {
  assertMasks([
    'tool --password «hunter2» --verbose',
    'tool --password "«correct horse 9»" --token=«opensesame»',
    'tool --password «opensesame» --verbose',
    'mysql -u root -p«hunter2» shop',
    'curl -s \\\n  -u ann:«hunter2» localhost',
    "sshpass -p '«hunter two»' ssh -p 2222 host",
    'docker login -u ann -p «hunter2» localhost',
    `aws configure set aws_secret_access_key «${noise(20)}/${noise(19)}»`,
    `MAILGUN_KEY=«${noise(32)}»\nAPP_KEY=«base64:${noise(43)}=»`,
    ...[
      'mvn -Ddb.password=@ verify',
      'helm install --set db.user=app,db.password=@ shop',
      'kubectl create secret generic db --from-literal=password=@',
      'docker run -e db_password=@ shop',
      'export db_password=@',
      'terraform apply -var DB_PASSWORD=@',
      'Using env var API_TOKEN=@',
      '$env:DB_PASSWORD = "@"',
      'twine upload -u ann -p @ dist/*',
      'sqlcmd -S db -U sa -P @',
      'keytool -list -storepass @',
    ].map((command) => command.replace('@', '«Tr0ub4dor3»')),
    'export API_KEY=«abc123»',
    'PGPASSWORD=«opensesame» psql',
    "DB_PASSWORD='«$ecr3t!x»' ./run",
    'HOME=/home/ann\nPWD=/home/ann\nCLIENT_SECRET=«abc123»\nSHELL=/bin/sh',
  ]);
});

test('a name that marks a secret in a text marks one in the debugger, and the other way round', () => {
  const secret =
    'password db_passwd passphrase DB_PASS db_pwd clientSecret authToken credentials cookie basic_auth masterKey accountKey subscription_key signingKey secret_key_base passwordHash token_value';
  const ordinary = 'bypass OLDPWD oauth sortKey tokens secretary author';
  const value = 'k3Jd8sQ1zX7vB2nM9pL4';
  const maskedInText = (name) => !mask(`${name} = '${value}'`).includes(value);
  const maskedInDebugger = (name) => !maskByName(name, `'${value}'`, () => {}).includes(value);
  const maskedInPreview = (name) => !maskByName('user', `{${name}: '${value}'}`, () => {}).includes(value);
  for (const isMasked of [maskedInText, maskedInDebugger, maskedInPreview]) {
    assert.deepEqual(`${secret} ${ordinary}`.split(' ').filter(isMasked), secret.split(' '), isMasked.name);
  }
});

test('a name that often holds something else needs a random value in a text', () => {
  assertMasks([
    'PASS=green SESSION_COOKIE=sessionid2 GOOGLE_APPLICATION_CREDENTIALS=service-account.json',
    'PWD=/Volumes/a1b2c3d4e5f6g7h8i9j0/shop',
    'SESSION_COOKIE=«k3Jd8sQ1zX7vB2nM9pL4»',
    `MAILGUN_KEY = '«k3Jd8sQ1zX7vB2nM9pL4»' {MAILGUN_KEY: '«k3Jd8sQ1zX7vB2nM9pL4»', SORT_KEY: 'created_at'}`,
  ]);
});

test('placeholders, variables and ordinary code stay as they are', () => {
  assertMasks([
    'export TOKEN=$TOKEN API_KEY="${key}" SECRET=<your-key> PASSWORD=xxxx GH_TOKEN=$(gh auth token)',
    'https://user:pass@host https://${user}:${password}@host http://localhost:3000/@scope',
    'Authorization: Bearer ${token}\nAuthorization: Bearer YOUR_TOKEN\nAuthorization: Basic authentication',
    `'Authorization': 'Bearer ' + token, run('--password=' + password + ' now')`,
    'AKIA' + 'IOSFODNN7EXAMPLE ghp_' + 'x'.repeat(36),
    'Pass --token instead, or --password PASSWORD, --private-key=FILE, --password-stdin.',
    `list --page-token=${noise(30)} --token file://a1.txt\nlib/aws-auth,v0.0.0-20200101-${noise(12)}`,
    'mysql -p shop; docker run -p 8080:80 mysql; mysql -h db -P3306',
    'const token = lexer.next(); password = form.password; private_key: ed25519.Ed25519PrivateKey',
    'const MAX_TOKEN=limit; CSRF_TOKEN="csrftoken"; connect(user=name, password=secret2)',
    'mongodb://a:27017,b:27017/shop?replicaSet=x@y mysql://db:3306/shop?user=ann@corp',
    'login(PASSWORD=user_input) EOS_TOKEN="endoftext" cd a;PWD=/home/ann',
    `SORT_KEY=created_at STRIPE_PUBLIC_KEY=${noise(32)} GPG_KEY=${noise(40, '0123ABCD')}`,
    'UNEXPECTED_TOKEN=0x10100, API_KEY=os.environ["A"] SECRET_KEY=settings.SECRET_KEY',
    `if (pem.startsWith('${BEGIN}')) return parsePkcs1PrivateKeyFromEncodedString(pem, '${END}');`,
    `-----BEGIN CERTIFICATE-----\n${noise(64)}\n-----END CERTIFICATE-----`,
  ]);
});

test('a credential file keeps its names and loses every value', () => {
  assertMasks(
    [
      '# The database\nHOST=«localhost»\nEMPTY=\nexport A = "«one»\n«B=two»"\nC=\'«x»\' # why\n',
      '# OLD=«gone»\n# A="«open»\nB="«b»"\n# was «a1b2c3d4e5f6g7»',
      'A="«a\\"b»"\nB="«a"b»\nC="«never closed»\n«D=d»',
      '[default]\nregion = «north»\n; key = «old»',
      'users:\n- name: «ann»\n  key: |\n    «a: b»\n  port: «1»',
      '{\n  "a": "«b\\"c»",\n  "d": [«1», "«e»"]\n}',
      `«${noise(43)}=»\n«https://ann:pw@host»`,
    ],
    '.env',
  );
  assertMasks(["  'DB_HOST' => '«db»',"], '.env.local.php');
  assertMasks(['machine host login «ann»\n  password «machine»'], '.netrc');
  assertMasks(['# main\nhost:5432:shop:ann:«a:b»\n«stray»'], '.pgpass');
  assertMasks([[BEGIN, ...keyBody(), END].join('\n')], 'id_rsa');
});

test('a range that cuts through a secret shows none of it', () => {
  const text = 'a TOKEN=hunter2 b';
  assert.equal(maskSecrets(text, findSecrets(text), 10), '[masked] b');
  assert.equal(maskSecrets(text, findSecrets(text), 2, 10), 'TOKEN=[masked]');
  assert.equal(maskSecrets(text, findSecrets(text), 0, 8), 'a TOKEN=');
});

test('a range of a long text has the secrets that the whole has there', () => {
  const filler = 'plain line\n'.repeat(20_000);
  const key = [BEGIN, ...keyBody(), END].join('\n').replace(/[«»]/g, '');
  const text = `A="${filler}${key}\n${filler}"`;
  for (const file of [undefined, '.env']) {
    for (const at of [filler.length - 50, filler.length + 120]) {
      const touching = findSecrets(text, { credentialFile: file }).filter(
        ({ start, end }) => end > at && start < at + 9,
      );
      assert.deepEqual(findSecretsIn(text, at, at + 9, { credentialFile: file }), touching);
    }
  }
});

test('a range that starts far inside a secret is masked', () => {
  const text = `${TOKEN}${'aB3'.repeat(300_000)} b`;
  assert.equal(maskSecrets(text, findSecretsIn(text, 800_000, text.length), 800_000), '[masked] b');
});

test('a secret is masked however far it stands from the line that marks it', () => {
  const filler = ' let a = 1;\n'.repeat(20_000);
  assertMasks([
    `@@ -1 +1 @@\n${filler} <key>password</key>\n-<string>«h7Gq2xLp9vTz»</string>\n+<string>«k2Vb8mQw4rYs»</string>\n`,
    `@@ -1 +1 @@\n${filler}Done.\n${filler}\\ «${TOKEN}»\n`,
    `@@ -1 +1 @@\nDone.\n${filler}${`+«${'Qx7Zk2Lm'.repeat(8)}»\n`.repeat(2)}`,
    `diff --git a/a.yml b/a.yml\n@@ -1 +1 @@\n${filler}+  db: «${btoa('hunter2')}»\n`,
    `apiVersion: v1\ndata:\n${`  a: «${'SDRzSUFB'.repeat(8)}»\n`.repeat(4000)}kind: Secret\n`,
  ]);
});

test('on any text, spans are in order and apart, and masking keeps the lines', () => {
  const pieces = [
    BEGIN,
    END,
    noise(64),
    'ghp_',
    'TOKEN',
    '--token',
    '://',
    'curl -u ',
    '{"',
    ...'\n\n ="\'\\:@#+a1',
  ];
  for (let round = 0; round < 3000; round++) {
    const text = random.text(pieces, 30);
    const secrets = findSecrets(text, {
      credentialFile: random.pick([undefined, '.env', '.netrc', '.pgpass']),
    });
    secrets.forEach(({ start, end }, i) => {
      assert.ok(
        start > (secrets[i - 1]?.end ?? -1) && start < end && end <= text.length,
        JSON.stringify(text),
      );
    });
    assert.equal(maskSecrets(text, secrets).split('\n').length, text.split('\n').length);
  }
});
