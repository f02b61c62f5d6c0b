import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { findSecrets } from '../../../../src-vscode/secrets/find-secrets';
import { maskSecrets } from '../../../../src-vscode/secrets/secret';
import { seeded } from '../../../rig/random';
import { score } from './labelled';

const mask = (text, path) => maskSecrets(text, findSecrets(text, { path }));

/** Texts by the name of their file. Each marks its secrets «like this». */
function assertMasks(textsByPath: Record<string, string[]>) {
  const wrong = Object.entries(textsByPath).flatMap(([path, texts]) =>
    texts
      .map((text) => [path, text, mask(text.replace(/[«»]/g, ''), path)])
      .filter(([, text, got]) => got !== text.replace(/«[^»]*»/g, '[masked]')),
  );
  assert.deepEqual(wrong, []);
}

/** Where `@@` stands for a password. */
const SYNTAXES = {
  'compose.yml': [
    'environment:\n  POSTGRES_PASSWORD: @@\n  POSTGRES_DB: shop',
    '  - MYSQL_ROOT_PASSWORD=@@\n',
    '  - "REDIS_PASSWORD=@@"\n',
    'password: "@@" # the old one',
    'password: @@ # the old one',
    'password: &db @@',
    'db: { user: ann, password: @@, port: 1 }',
    'password: >-\n  @@\nport: 1',
    'env:\n  - name: DB_PASSWORD\n    value: @@\n  - name: MODE\n    value: live',
    'env:\n  - value: "@@"\n    name: DB_PASSWORD\n  - value: live\n    name: MODE',
    'DBPassword:\n  Type: String\n  NoEcho: true\n  Default: @@',
    '# smtp_pass: @@',
    '  "DB_PASSWORD": @@',
    "  - 'db.password=@@'",
    'password:\n  @@\nport: 1',
    '- name: DB_PASSWORD # why\n  value: >-\n    @@',
    'args:\n  - --password\n  - @@\n  - --verbose',
    'command: ["redis-server", "--requirepass", "@@"]',
    'run: |\n  PGPASSWORD=@@ psql shop',
    'password: "{{ db_password | default(\'@@\') }}"',
  ],
  'app.properties': ['db.password=@@', 'server.tls.key-store-password = @@', 'jwt.secret: @@', 'api.key=@@'],
  'my.ini': [
    '[db]\npassword = @@ ; why',
    'rootpw @@',
    'requirepass @@ # why',
    'SetEnv DB_PASSWORD @@',
    'fastcgi_param DB_PASSWORD @@;',
    'requirepass "@@"',
    'Environment="DB_PASSWORD=@@"',
  ],
  'run.sh': ['PGPASSWORD=@@ psql -h db shop', 'echo "ann:@@" | chpasswd'],
  Dockerfile: ['ENV DB_PASSWORD @@', 'ENV A=b DB_PASSWORD="@@" C=d', 'ARG db_password=@@'],
  'app.json': [
    '{"user":"ann","password":"@@"}',
    '{ "name": "DB_PASSWORD", "value": "@@" }',
    '{\n  "key": "password",\n  "type": "secret",\n  "value": "@@"\n}',
    '"body": "{\\"password\\":\\"@@\\"}"',
    '"Default": "Server=db;User Id=sa;Password=@@;Encrypt=true"',
    '"Default": "Password=@@;Server=db"',
    '"Default": "Server=db; password = @@;"',
    '"password":\n  "@@",',
    '"Redis": "cache:6379,password=@@,ssl=true"',
  ],
  'app.toml': ["password = '@@'", 'db = { password = "@@" }', 'password = """\n@@\n"""'],
  'main.tf': [
    'master_password = "@@"',
    'password = <<EOT\n@@\nEOT',
    'variable "db_password" {\n  type    = string\n  default = "@@"\n}',
  ],
  'settings.xml': [
    '<password>@@</password>',
    '<db.password><![CDATA[@@]]></db.password>',
    '<user name="ann" password="@@"/>',
    '<add key="SmtpPassword" value="@@" />',
    '<add value="@@" key="SmtpPassword" />',
    '<property name="connection.password">@@</property>',
    '<name>ConnectionPassword</name>\n<value>@@</value>',
    '<key>Password</key>\n<string>@@</string>',
  ],
  'settings.py': [
    "'PASSWORD': '@@',",
    'password: str = "@@"',
    'password: str = Field(default="@@")',
    'PASSWORD = (\n    "@@"\n)',
    'os.getenv(\n    "DB_PASSWORD", "@@"\n)',
    'connect(user="ann", passwd="@@")',
    "app.config['SECRET_KEY'] = b'@@'",
    'os.getenv("DB_PASSWORD", "@@")',
  ],
  'db.ts': [
    "const dbPass =\n  '@@';",
    'password: process.env.PASSWORD ?? `@@`',
    "auth: { user, pass: '@@' }",
  ],
  'Db.java': [
    'String PASSWORD = "@@";',
    'source.setPassword("@@");',
    'getConnection(url, "ann", "@@");',
    'props.put("password", "@@");',
  ],
  'db.rs': ['const PASSWORD: &str = "@@";', 'password: String::from("@@"),'],
  'db.go': ['password := "@@"', 'dsn := "root:@@@tcp(db:3306)/shop"', 'var jwtSecret = []byte("@@")'],
  'db.c': ['#define WIFI_PASSWORD "@@"', 'char password[] = "@@";'],
  'db.php': ["define('DB_PASSWORD', '@@');", "'password' => '@@',", "$db_pass = '@@';"],
  'build.gradle': ['storePassword "@@"'],
  'users.sql': [
    "CREATE ROLE ann WITH LOGIN CREATEDB PASSWORD '@@';",
    "CREATE USER ann WITH PASSWORD '@@';",
    "CREATE USER ann IDENTIFIED BY '@@';",
  ],
  'a.ipynb': ['# %%\n!cat db.yml\n\n# %% [output]\npassword: @@\n'],
  // A terminal.
  '': ['  password: @@\n', 'db.password=@@\n', '{"password": "@@"}'],
};

const withPassword = (password) =>
  Object.fromEntries(
    Object.entries(SYNTAXES).map(([path, texts]) => [
      path,
      texts.map((text) => text.replace('@@', () => `«${password}»`)),
    ]),
  );

test('a literal that is assigned to a secret’s name is masked in every common syntax', () => {
  for (const password of [
    'Autumn1999!x',
    'hunter22',
    'tuliplantern',
    'tulip-lantern',
    'Grün7$käse',
    'Hockey2024',
  ]) {
    assertMasks(withPassword(password));
  }
});

test('generated passwords are masked whole, whatever signs they hold', () => {
  const random = seeded(2);
  const alphabet = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%^&*()-_=+'];
  const missed = [];
  for (let round = 0; round < 2000; round++) {
    const password = Array.from({ length: 12 + random.int(40) }, () => random.pick(alphabet)).join('');
    const [path, text] = random.pick([
      ['a.py', `SECRET_KEY = '${password}'`],
      ['a.yml', `password: "${password}"`],
      ['a.properties', `db.password=${password}`],
    ]);
    if (mask(text, path) !== text.replace(password, '[masked]')) missed.push(text);
  }
  assert.ok(missed.length <= 10, missed.join('\n'));
});

test('a passphrase is masked whole, and a quote inside a value does not end it', () => {
  assertMasks({
    'a.yml': [
      'password: «correct horse battery staple»',
      "password: '«it''s 4 you!»'",
      'password: «84629173»',
    ],
    'a.json': ['"passphrase": "«Blue Horse 42»"', '"password": "«a\\"b9xyz»"'],
    'a.py': ['COMPOSE = """\n  DB_PASSWORD: «Autumn1999!x»\n"""', '# password: «Autumn1999!»'],
    'a.ini': ['DB_PASSWORD=«ab&cd;ef9|x»'],
    'a.properties': ['db.password=${DB_PASSWORD:«hunter22»}'],
  });
});

test('a password is one though it is all digits, or holds a word that samples and placeholders have', () => {
  assertMasks({
    '': ['PGPASSWORD=«12345678» psql', 'export API_TOKEN=«8472910384756201»', 'DB_PASSWORD=«ChangeIt2024!»'],
    'a.json': ['{"password": «12345678»}', '"Db": "Server=db;Password=«ab&cd (1) 2»;Pooling=true"'],
    'a.yml': ['rootpassword', 'SuperSecret', 'ADMIN_2024', 'abc[123]x', 'Abc(123)', '密码abc123'].map(
      (value) => `POSTGRES_PASSWORD: «${value}»`,
    ),
    'a.properties': ['users[0].password=«blue horse 42»', 'db.password=«Tiger99 #1fan»'],
    'a.py': [
      "'PASSWORD': '«Password1!»'",
      "mongoPass = '«monkey123»'",
      "DB_PASSWORD_ADMIN = '«tulip-lantern»'",
    ],
    'a.ts': ["run('start db.password=«Autumn1999x» now')"],
    'lang-service/a.yml': ['password: «tulipfield»'],
    'tests/settings.py': ['postgres://app:«hockey2024»@prod/db'],
  });
});

test('every value of a Kubernetes Secret is masked, and none of a ConfigMap', () => {
  assertMasks({
    'a.yaml': [
      'kind: Secret\nmetadata:\n  name: shop\ndata:\n  db: «aHVudGVyMg==»\nstringData:\n  dsn: "«ann@tulip»"\n  file: |\n    «a: b c»\ntype: Opaque',
      'data:\n  db: «aHVudGVyMg==»\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: live',
      'items:\n- data:\n    db: «aHVudGVyMg==»\n  kind: Secret\n- data:\n    mode: live\n  kind: ConfigMap',
      'kind: Secret # why\ndata: # base64\n  conf: «ann:tulip@smtp.example.com»',
      `kind: Secret\ndata:\n${'  db: «aHVudGVyMg==»\n'.repeat(300)}`,
      'applied: |\n  {"data":{"db":"«aHVudGVyMg==»"},"kind":"Secret"}',
      'kind: Secret\ndata:\n  db: {{ .Values.db | b64enc }}',
      'kind: Gateway\ndata:\n  mode: live\nrefs:\n  - kind: Secret\n    name: shop',
    ],
    'a.json': ['{\n  "data": {\n    "db": "«aHVudGVyMg==»"\n  },\n  "kind": "Secret"\n}'],
  });
});

test('both sides of a change are masked', () => {
  const patch = (lines) =>
    `diff --git a/a.yml b/a.yml\n--- a/a.yml\n+++ b/a.yml\n@@ -9,3 +9,3 @@\n${lines}\n`;
  assertMasks({
    'a.yml': [
      patch('-  password: «tuliplantern»\n+  password: «open sesame please»'),
      patch('   - name: DB_PASSWORD\n-    value: «hunter22»\n+    value: «hunter33»'),
      patch('   replicas: high\n-  db: «aHVudGVyMg==»\n+  db: «aHVudGVyMw==»'),
      patch(' <key>password</key>\n-<string>«hunter22»</string>\n+<string>«hunter33»</string>'),
      patch(' <password>\n-  «hunter22»\n+  «hunter33»\n </password>'),
      patch(
        ' - name: DB_PASSWORD\n+<<<<<<< HEAD\n   value: «hunter22»\n+=======\n+  value: «hunter33»\n+>>>>>>> a',
      ),
      patch(' kind: Secret\n stringData:\n-  db: «tulip»\n+  db: «lantern»'),
    ],
  });
});

test('every side of a conflict is masked, whatever words its lines start with', () => {
  const conflict = (...sides) => `- name: DB_PASSWORD\n<<<<<<< HEAD\n${sides.join('\n')}\n>>>>>>> topic\n`;
  const [ours, base, theirs] = ['hunter22', 'hunter33', 'hunter44'].map((value) => `  value: «${value}»`);
  assertMasks({
    'a.yml': [
      conflict(ours, '||||||| base', base, '=======', theirs),
      ...Object.getOwnPropertyNames(Object.prototype).map(
        (word) => `${conflict(ours, '=======', theirs)}${word}\npassword: «hunter55»`,
      ),
    ],
  });
});

test('references, placeholders, numbers, switches, types, wording and the names of secrets stay', () => {
  assertMasks({
    'a.yml': [
      ...['${DB_PASSWORD}', '$DB_PASSWORD', '"{{ vault_db }}"', '${{ secrets.DB }}', '!Ref DbPassword', '*db']
        .concat(['<%= ENV["DB"] %>', '%env(DB)%', '/run/secrets/db', 'changeme', '<your password>', 'null'])
        .map((value) => `password: ${value}`),
      'password:\n  type: string\n  minLength: 8',
      '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: db\n- name: MODE\n  value: live',
      '- name: MODE\n  value: live\n- name: DB_PASSWORD\n  valueFrom: {}',
      'existingSecret: postgres14-auth\nsecret: shop-tls\nsecretKey: db-password\npassword_file: db.txt',
      '# password: choose something long\nnote: Incorrect type for password: expected string',
      'id-token: write\npersist-credentials: false\nreset_password: 604800',
      'password: Mot de passe\nforgot_password: Vergessen\nconfirm_password: is too short',
    ],
    'a.sh': [
      'MAX_TOKEN=128000',
      'BASIC_AUTH=enabled',
      'USE_PASSWORD=yes',
      'ACCESS_TOKEN=15m',
      'PASSWORD=$(cat a)',
    ],
    '': [
      'MAX_TOKEN=128000 BASIC_AUTH=enabled ./run',
      'Password: incorrect',
      'Invalid token: expected a name',
    ],
    'de.json': [
      'Password',
      'Passwort',
      'Пароль',
      '密码',
      'Mindestens acht Zeichen',
      'At least 8 characters',
    ].map((value) => `"password": "${value}"`),
    'nginx.conf': [
      'proxy_pass backend;',
      'fastcgi_pass php:9000;',
      'fastcgi_pass unix:/run/php8.2-fpm.sock;',
    ],
    'b.sh': [
      'KEY_SECRET="$(python3 -c x)"',
      'SECRET=`openssl rand -hex 32`',
      'passwd deploy',
      'PASSWORD=$s3_secret',
      'echo "Secret: created"',
    ],
    Makefile: ['api-key: install'],
    'b.yml': [
      'render_pass: forward',
      'adminPasswordSecret: grafana-admin',
      'shared-key: linux-x64',
      'password:\n  - first\n',
      'password:\n  Ref: Db1\n',
    ],
    'b.ts': [
      "{ pass: 'success', fail: 'error' }",
      "isNew ? password : 'nothing'",
      'host = a; password = other1;',
      "option('--password', 'description')",
    ],
    'b.html': ['<app-login [password]="userInput" v-model:password="userInput" :secret="props.item1">'],
    'src/fr.json': ['{"forgotPassword": "Oublié?", "accessToken": "Zugriffstoken"}'],
    'locales/sw.yml': ['password: Nenosiri'],
    'package.json': ['"basic-auth": "^2.0.1-beta1"'],
    'a.ts': [
      'password: string;',
      'const password = hashed1;',
      "type: hidden ? 'password' : 'checkbox'",
      "fields('password', 'address')",
      "{ token: 'keyword.control.h1' }",
      "const PASSWORD = 'db.password';",
      "log('password=' + password + '&user=' + user)",
      "{ password: 'required|min:8', apiKey: 'X-Api-Key', credentials: 'same-origin' }",
      'const secret = `projects/${id}/secrets/db`;',
    ],
    'a.html': ['<label for="password">Your login</label><input name="password" type="password">'],
    'test/login.test.ts': ["login({ password: 'opensesame', token: 'abc123' })"],
  });
});

test('at least 95% of the labelled passwords are masked, and hardly a harmless sample is altered', () => {
  for (const half of ['tuning.txt', 'held-out.txt']) {
    const { secrets, missed, harmless, altered } = score(fs.readFileSync(path.join(__dirname, half), 'utf8'));
    assert.ok(
      secrets > 100 && missed.length <= 0.05 * secrets,
      `${half}: ${missed.length} of ${secrets} missed`,
    );
    assert.ok(altered.length <= 0.04 * harmless, `${half}: ${altered.length} of ${harmless} altered`);
  }
});
