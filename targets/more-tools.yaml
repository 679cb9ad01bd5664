# Tools that need only their folders. Each entry is a descriptor, like a file in `tools/`.
# The folders were reported by others, chiefly the `skills` CLI (vercel-labs/skills) and rulesync.

trae-cn:
  like: trae
  title: Trae CN
  user: {skills: [~/.trae-cn/skills], manual: {~/.trae-cn/commands: markdown-command}}
antigravity-cli:
  like: antigravity
  title: Google Antigravity CLI
  user: {skills: [~/.gemini/antigravity-cli/skills], always: {~/.gemini/GEMINI.md: block}}
adal:
  title: AdaL
  project: {skills: [.adal/skills]}
  user: {skills: [~/.adal/skills]}
aider-desk:
  title: AiderDesk
  project: {skills: [.aider-desk/skills]}
  user: {skills: [~/.aider-desk/skills]}
amp:
  title: Amp
  project:
    skills: [.agents/skills]
    always: {AGENTS.md: block, CLAUDE.md: block}
    hides: {AGENTS.md: [AGENT.md, CLAUDE.md]}
  home: {default: ~/.config, variable: XDG_CONFIG_HOME}
  user: {skills: [$home/agents/skills, ~/.agents/skills]}
astrbot:
  title: AstrBot
  project: {skills: [data/skills]}
  home: {default: ~/.astrbot, variable: ASTRBOT_ROOT}
  user: {skills: [$home/data/skills]}
augment:
  title: Augment
  project:
    skills: [.augment/skills, .agents/skills, .claude/skills]
    always: {AGENTS.md: block, CLAUDE.md: block, .augment-guidelines: block}
  user: {skills: [~/.augment/skills, ~/.agents/skills, ~/.claude/skills]}
autohand-code:
  title: Autohand Code CLI
  project: {skills: [.autohand/skills]}
  home: {default: ~/.autohand, variable: AUTOHAND_HOME}
  user: {skills: [$home/skills]}
bob:
  title: IBM Bob
  project:
    skills: [.bob/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.bob/skills]}
codearts-agent:
  title: CodeArts Agent
  project: {skills: [.codeartsdoer/skills]}
  user: {skills: [~/.codeartsdoer/skills]}
codebuddy:
  title: CodeBuddy
  project:
    skills: [.codebuddy/skills]
    always: {AGENTS.md: block, CODEBUDDY.md: block}
    hides: {CODEBUDDY.md: [AGENTS.md]}
  home: {default: ~/.codebuddy, variable: CODEBUDDY_CONFIG_DIR}
  user: {skills: [$home/skills]}
codemaker:
  title: Codemaker
  project: {skills: [.codemaker/skills]}
  user: {skills: [~/.codemaker/skills]}
codestudio:
  title: Code Studio
  project: {skills: [.codestudio/skills]}
  user: {skills: [~/.codestudio/skills]}
command-code:
  title: Command Code
  project:
    skills: [.commandcode/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.commandcode/skills]}
cortex:
  title: Cortex Code
  project:
    skills: [.cortex/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.snowflake/cortex/skills]}
crush:
  title: Crush
  project:
    skills: [.crush/skills]
    always: {CRUSH.md: block}
  home: {default: ~/.config, variable: XDG_CONFIG_HOME}
  user: {skills: [$home/crush/skills]}
deepagents:
  title: Deep Agents
  project:
    skills: [.deepagents/skills, .agents/skills]
    always: {.deepagents/AGENTS.md: block, AGENTS.md: block}
  home: {default: ~/.deepagents, variable: DEEPAGENTS_HOME}
  user: {skills: [$home/agent/skills]}
dexto:
  title: Dexto
  project: {skills: [.agents/skills]}
  user: {skills: [~/.agents/skills]}
droid:
  title: Droid
  project:
    skills: [.factory/skills, .agents/skills]
    always: {AGENTS.md: block, CLAUDE.md: block}
  home: {default: "~", variable: FACTORY_HOME_OVERRIDE}
  user: {skills: [$home/.factory/skills, ~/.agents/skills]}
dsh:
  title: dsh
  project:
    skills: [.dsh/skills]
    always: {AGENTS.md: block}
  home: {default: ~/.dsh, variable: DSH_HOME}
  user: {skills: [$home/skills]}
eve:
  title: Eve
  project: {skills: [agent/skills]}
firebender:
  title: Firebender
  project: {skills: [.agents/skills]}
  user: {skills: [~/.firebender/skills]}
forgecode:
  title: ForgeCode
  project: {skills: [.forge/skills]}
  home: {default: ~/.forge, variable: FORGE_CONFIG}
  user: {skills: [$home/skills]}
fx:
  title: fx
  project: {skills: [.agents/skills]}
  user: {skills: [~/.agents/skills]}
goose:
  title: Goose
  project:
    skills: [.agents/skills, .goose/skills, .claude/skills]
    always: {AGENTS.md: block, .goosehints: block}
  home: {default: ~/.config, variable: XDG_CONFIG_HOME}
  user: {skills: [~/.agents/skills, $home/goose/skills]}
grok:
  title: Grok Build
  project:
    skills: [.grok/skills]
    always: {AGENTS.md: block}
  home: {default: ~/.grok, variable: GROK_HOME}
  user: {skills: [$home/skills]}
hermes-agent:
  title: Hermes Agent
  project:
    skills: [.hermes/skills]
    always:
      {AGENTS.md: block, CLAUDE.md: block, AGENTS.override.md: block, HERMES.md: block, .hermes.md: block}
    hides:
      .hermes.md: [HERMES.md, AGENTS.override.md, AGENTS.md, CLAUDE.md, .cursorrules]
      HERMES.md: [AGENTS.override.md, AGENTS.md, CLAUDE.md, .cursorrules]
      AGENTS.override.md: [AGENTS.md, CLAUDE.md, .cursorrules]
      AGENTS.md: [CLAUDE.md, .cursorrules]
      CLAUDE.md: [.cursorrules]
  home: {default: ~/.hermes, variable: HERMES_HOME}
  user: {skills: [$home/skills]}
iflow-cli:
  title: iFlow CLI
  project: {skills: [.iflow/skills]}
  home: {default: ~/.iflow, variable: IFLOW_HOME}
  user: {skills: [$home/skills]}
inference-sh:
  title: inference.sh
  project: {skills: [.inferencesh/skills]}
  user: {skills: [~/.inferencesh/skills]}
jazz:
  title: Jazz
  project: {skills: [.jazz/skills]}
  user: {skills: [~/.jazz/skills]}
jetbrains-ai:
  title: JetBrains AI Assistant
  project: {skills: [.agents/skills]}
jules:
  title: Google Jules
  project:
    skills: [.agents/skills]
    always: {AGENTS.md: block}
    index: [AGENTS.md]
  lists: nothing
junie:
  title: Junie
  project:
    skills: [.junie/skills, .agents/skills]
    always: {.junie/AGENTS.md: block, AGENTS.md: block, .junie/guidelines.md: block}
    hides: {.junie/AGENTS.md: [AGENTS.md, .junie/guidelines.md], AGENTS.md: [.junie/guidelines.md]}
  home: {default: ~/.junie, variable: JUNIE_HOME}
  user: {skills: [$home/skills, ~/.agents/skills]}
kimchi:
  title: Kimchi
  project: {skills: [.kimchi/skills]}
  user: {skills: [~/.config/kimchi/harness/skills]}
kimi-code-cli:
  title: Kimi Code CLI
  project:
    skills: [.kimi-code/skills, .agents/skills]
    always: {.kimi-code/AGENTS.md: block}
  home: {default: ~/.kimi-code, variable: KIMI_CODE_HOME}
  user: {skills: [$home/skills, ~/.agents/skills]}
kode:
  title: Kode
  project: {skills: [.kode/skills]}
  home: {default: ~/.kode, variable: KODE_CONFIG_DIR}
  user: {skills: [$home/skills]}
lingma:
  title: Lingma
  project: {skills: [.lingma/skills]}
  user: {skills: [~/.lingma/skills]}
loaf:
  title: Loaf
  project: {skills: [.agents/skills]}
  user: {skills: [~/.agents/skills]}
mcpjam:
  title: MCPJam
  project: {skills: [.mcpjam/skills]}
  user: {skills: [~/.mcpjam/skills]}
minimax-code:
  title: MiniMax Code
  project: {skills: [.minimax/skills]}
  user: {skills: [~/.minimax/skills]}
mistral-vibe:
  title: Mistral Vibe
  project:
    skills: [.vibe/skills]
    always: {AGENTS.md: block}
  home: {default: ~/.vibe, variable: VIBE_HOME}
  user: {skills: [$home/skills]}
moxby:
  title: Moxby
  project: {skills: [.moxby/skills]}
  user: {skills: [~/.moxby/skills]}
muse-code:
  title: Meta Muse Code
  project:
    skills: [.agents/skills]
    always: {AGENTS.md: block}
  home: {default: ~/.config, variable: XDG_CONFIG_HOME}
  user: {skills: [$home/muse/skills, ~/.agents/skills]}
mux:
  title: Mux
  project: {skills: [.mux/skills]}
  user: {skills: [~/.mux/skills]}
neovate:
  title: Neovate
  project: {skills: [.neovate/skills]}
  user: {skills: [~/.neovate/skills]}
ona:
  title: Ona
  project: {skills: [.ona/skills]}
  user: {skills: [~/.ona/skills]}
openclaw:
  title: OpenClaw
  project: {skills: [skills]}
  home: {default: ~/.openclaw, variable: OPENCLAW_STATE_DIR}
  user: {skills: [$home/skills]}
openhands:
  title: OpenHands
  project: {skills: [.openhands/skills]}
  user: {skills: [~/.openhands/skills]}
pi:
  title: Pi
  project:
    skills: [.agents/skills]
    always: {AGENTS.md: block, CLAUDE.md: block, AGENTS.override.md: block}
    hides: {AGENTS.override.md: [AGENTS.md, CLAUDE.md], AGENTS.md: [CLAUDE.md]}
  user: {skills: [~/.agents/skills]}
pochi:
  title: Pochi
  project: {skills: [.pochi/skills]}
  user: {skills: [~/.pochi/skills]}
pool:
  title: Pool (Poolside)
  project:
    skills: [.poolside/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.config/poolside/skills]}
posit-assistant:
  title: Posit Assistant
  project: {skills: [.posit/assistant/skills]}
  user: {skills: [~/.posit/assistant/skills]}
promptscript:
  title: PromptScript
  project: {skills: [.agents/skills]}
qoder:
  title: Qoder
  project: {skills: [.qoder/skills]}
  home: {default: ~/.qoder, variable: QODER_CONFIG_DIR}
  user: {skills: [$home/skills]}
qoder-cn:
  title: Qoder CN
  project: {skills: [.qoder/skills]}
  home: {default: ~/.qoder-cn, variable: QODERCN_CONFIG_DIR}
  user: {skills: [$home/skills]}
reasonix:
  title: Reasonix
  project:
    skills: [.reasonix/skills]
    always: {REASONIX.md: block, AGENTS.md: block, CLAUDE.md: block}
  home: {default: ~/.reasonix, windows: $APPDATA/reasonix, variable: REASONIX_HOME}
  user: {skills: [$home/skills]}
replit:
  title: Replit
  project:
    skills: [.agents/skills]
    always: {replit.md: block}
  home: {default: ~/.config, variable: XDG_CONFIG_HOME}
  user: {skills: [$home/agents/skills]}
rovodev:
  title: Rovo Dev
  project:
    skills: [.rovodev/skills, .agents/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.rovodev/skills]}
sarvam-code:
  title: Sarvam Code
  project: {skills: [.agents/skills]}
  user: {skills: [~/.agents/skills]}
tabnine-cli:
  title: Tabnine CLI
  project:
    skills: [.tabnine/agent/skills]
    always: {TABNINE.md: block}
  user: {skills: [~/.tabnine/agent/skills]}
terramind:
  title: Terramind
  project: {skills: [.terramind/skills]}
  user: {skills: [~/.terramind/skills]}
tinycloud:
  title: Tinycloud
  project: {skills: [.tinycloud/skills]}
  user: {skills: [~/.tinycloud/skills]}
universal:
  title: Universal (a shared folder)
  project: {skills: [.agents/skills]}
  home: {default: ~/.config, variable: XDG_CONFIG_HOME}
  user: {skills: [$home/agents/skills]}
warp:
  title: Warp
  project:
    skills: [.agents/skills, .warp/skills, .claude/skills]
    always: {AGENTS.md: block, WARP.md: block}
    hides: {WARP.md: [AGENTS.md]}
  user: {skills: [~/.agents/skills]}
zcode:
  title: ZCode
  project:
    skills: [.zcode/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.zcode/skills]}
zed:
  title: Zed
  project:
    skills: [.agents/skills]
    always:
      {AGENTS.md: block, .rules: block, .cursorrules: block, .github/copilot-instructions.md: block, CLAUDE.md: block}
    hides:
      .rules:
        [.cursorrules, .windsurfrules, .clinerules, .github/copilot-instructions.md, AGENT.md, AGENTS.md, CLAUDE.md, GEMINI.md]
      .cursorrules:
        [.windsurfrules, .clinerules, .github/copilot-instructions.md, AGENT.md, AGENTS.md, CLAUDE.md, GEMINI.md]
      .windsurfrules:
        [.clinerules, .github/copilot-instructions.md, AGENT.md, AGENTS.md, CLAUDE.md, GEMINI.md]
      .clinerules: [.github/copilot-instructions.md, AGENT.md, AGENTS.md, CLAUDE.md, GEMINI.md]
      .github/copilot-instructions.md: [AGENT.md, AGENTS.md, CLAUDE.md, GEMINI.md]
      AGENT.md: [AGENTS.md, CLAUDE.md, GEMINI.md]
      AGENTS.md: [CLAUDE.md, GEMINI.md]
      CLAUDE.md: [GEMINI.md]
  user: {skills: [~/.agents/skills]}
zencoder:
  title: Zencoder
  project: {skills: [.zencoder/skills]}
  user: {skills: [~/.zencoder/skills]}
zenflow:
  title: Zenflow
  project: {skills: [.zencoder/skills]}
  user: {skills: [~/.zencoder/skills]}
zoo-code:
  title: Zoo Code
  project:
    skills: [.roo/skills]
    always: {AGENTS.md: block}
  user: {skills: [~/.roo/skills]}
