// Files whose contents get run without the user starting them, so that an edit to one deserves a closer look.

/** Each pattern matches the end of a path, from the start of one of its names. */
const RUNNERS: [pattern: RegExp, what: string][] = [
  [/\.vscode\/tasks\.json/, 'VS Code’s tasks, which can start when the folder opens'],
  [/\.vscode\/launch\.json/, 'the commands that the debugger starts'],
  [/\.vscode\/settings\.json|[^/]*\.code-workspace/, 'VS Code’s settings, which can name programs to run'],
  [
    /\.?mcp\.json|\.(claude|gemini)\/settings[^/]*\.json|\.cursor\/hooks\.json/,
    'programs that an assistant starts',
  ],
  [/\.devcontainer\/.+|\.devcontainer\.json|\.gitpod\.yml/, 'commands that run when the container is made'],
  // .husky/pre-commit, lefthook-local.yml, .lintstagedrc.json
  [
    /\.(husky|git-?hooks|lefthook)\/.+|\.?lefthook[^/]*|\.pre-commit-config\.ya?ml|\.overcommit\.yml/,
    'git hooks',
  ],
  [/\.(huskyrc|lintstagedrc|simple-git-hooks)[^/]*|lint-staged\.config\.\w+/, 'git hooks'],
  [/\.gitconfig|\.gitattributes|\.gitmodules/, 'git’s settings, which can name programs to run'],
  [
    /\.(github|gitea|forgejo)\/(workflows|actions)\/.+|\.(circleci|buildkite|woodpecker)\/.+/,
    'a CI workflow',
  ],
  [
    /(\.gitlab-ci|\.travis|\.drone|\.?appveyor|(azure|bitbucket)-pipelines|cloudbuild)\.ya?ml/,
    'a CI workflow',
  ],
  [/Jenkinsfile/, 'a CI workflow'],
  [
    /package\.json|composer\.json|setup\.py|pyproject\.toml|Gemfile|binding\.gyp/,
    'scripts that run on install',
  ],
  [
    /\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|\.cargo\/config(\.toml)?/,
    'settings that can name programs to run',
  ],
  // The editor's language support builds or loads these as soon as they change.
  [
    /build\.rs|[^/]*\.gradle(\.kts)?|gradlew|mvnw|CMakeLists\.txt/,
    'a build script, which the editor may run',
  ],
  [
    /(eslint|prettier)\.config\.[cm]?[jt]s|\.(eslint|prettier)rc\.[cm]?js/,
    'code that the editor’s linter loads',
  ],
  [/conftest\.py|(site|user)customize\.py|[^/]*\.pth/, 'code that Python or its test discovery loads'],
  // .bashrc, .zshenv, .bash_profile, Microsoft.PowerShell_profile.ps1
  [/\.(ba|z|k|t?c)shrc|\.(bash_|z)?(profile|login|logout)|\.bash_aliases|\.zshenv/, 'a shell’s startup file'],
  [/config\.fish|[^/]*profile\.ps1|\.envrc|\.?mise\.toml/, 'a shell’s startup file'],
];

const AT_END = RUNNERS.map(([{ source }, what]) => ({ pattern: new RegExp(`(^|/)(${source})$`, 'i'), what }));

/** What the file is, if it is such a file. `path` has forward slashes. */
export const whatRunsIn = (path: string): string | undefined =>
  AT_END.find(({ pattern }) => pattern.test(path))?.what;
