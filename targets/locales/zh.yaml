comma: "、"
colon: "："
space: ""

use_when: "当用户说{0}时使用。"
use_when_matching: "当请求匹配 {0} 时使用。"
use_command: "用于命令 {0}。"
use_files: "处理匹配 {0} 的文件时使用。"
not_files: "不适用于匹配 {0} 的文件。"
not_files_unless: "不适用于匹配 {0} 的文件，除非它们也匹配 {1}。"
use_always: "每项任务都应使用。"
on_request: "仅在用户点名要求此技能时使用。"
combination: "同时使用这些技能：{0}。"
workflow: "按顺序执行这些技能：{0}。"
needs: "需要 {0}。"

whole_text: "如果本文被截断，请在 {0} 中阅读全文。"
follow: "阅读 {0} 并照此执行。"
files_are_in: "本文提到的文件位于 {0}。"
moved: "请阅读 {0}。"
also_read: "另请阅读 {0} 并照此执行。"
only_tools: "工具只可用于：{0}。"
no_tools: "不要使用任何工具。"
paths_start: "本文中的链接从包含 {0} 的文件夹算起。"
skill_heading: "技能：{0}"

all_arguments: "<用户给出的参数>"
argument: "<第 {0} 个参数>"
named_argument: "<第 {0} 个参数：{1}>"
command_output: "（现在运行 {0}，并在此处使用其输出）"
run_block: "现在运行以下命令，并在此处使用其输出："
file_text: "{0}（请阅读此文件）"

read_first: 先读
read_first_lead: "开始之前，按顺序阅读以下技能："
members: 技能
members_lead: "按顺序阅读以下技能，并同时应用："
ask_first: "（执行前先征得用户同意）"
skipped: "此处不要应用 {0}：以优先级更高的技能为准。"
other_skills: 其他技能
after: "如果同时使用 {0}，请先应用它，再应用本技能。"
prevails: "与 {0} 冲突。两者不一致时，以 {2} 为准。"
yields: "与 {0} 冲突。两者不一致时，以 {1} 为准。"
tie: "与 {0} 冲突。两者不分先后，只能使用其中一个。"

never_when: 不适用的情况
preconditions: 前置条件
steps: 步骤
forbidden: 禁止事项
pitfalls: 常见陷阱
examples: 示例
example_input: "输入："
example_output: "输出："

inputs: 输入
outputs: 输出
required: 必填
default: "默认 {0}"
one_of: "取值 {0}"
matching: "须匹配 {0}"
at_least: "至少 {0}"
at_most: "至多 {0}"
format: "格式 {0}"
precision: "{0} 位小数"
workflow_lead: "依次阅读并执行每个技能，遇到失败即停止。"
output_of: "{0} 的输出 {1}"
input_of: "本工作流的输入 {1}"

running: 运行方式
running_lead: "用 `--input NAME=VALUE` 给出每个输入，结果以 JSON 输出。"
entry_point: "该命令启动 {0}（{1}），输入以 JSON 形式写入标准输入。"
executable: 可执行文件
within: "必须在 {0} 秒内完成。"
memory: "最多可用 {0} MB 内存。"

validation: 验证结果
expect_exit: "退出码必须为 {0}。"
expect_output: "输出必须包含 {0}。"
verify: "{0} 会运行这些检查，并用 `--input` 填入花括号中的名称。"
fallback: 失败时
retry: "排除原因后重试，总共最多 {0} 次。"
report: "停止并告知用户。"

permissions: 权限与风险
may_read_file: 可以读取项目文件
may_write_file: 可以修改项目文件
may_run_shell: 可以运行命令
may_network_call: 可以访问网络
writes: "只能修改这些文件：{0}。"
risk_1: "风险等级 1：只读。"
risk_2: "风险等级 2：局部修改。"
risk_3: "风险等级 3：改动整个项目。"
risk_4: "风险等级 4：涉及基础设施。"

index_title: 技能
index_lead: "任务与某个技能相符时，先阅读其文件并照此执行。文件中的路径相对于该文件所在的目录。"
index_shortened: "为控制长度而缩短的描述：{0} 条。"
index_left_out: "为控制长度而略去的技能：{0} 个（{1}）。"

group_description: "技能索引。涉及以下内容时阅读：{0}。"
group_lead: "选出与任务相符的技能，阅读其文件并照此执行。路径相对于所在文件的目录。若都不相符，请查看其他索引。"
group_pattern: "每个技能的文件是 {0}。"
