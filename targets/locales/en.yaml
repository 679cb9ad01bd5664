# The words that skillc adds. `{0}` and the like are filled in.
comma: ", "
colon: ": "
space: " "

use_when: "Use when the user says {0}."
use_when_matching: "Use when the request matches {0}."
use_command: "Use for the command {0}."
use_files: "Use when working on files matching {0}."
not_files: "This does not apply to files matching {0}."
not_files_unless: "This does not apply to files matching {0}, unless they match {1}."
use_always: "Use for every task."
on_request: "Use only when the user asks for this skill by name."
combination: "Use these skills together: {0}."
workflow: "Run these skills in order: {0}."
needs: "Requires {0}."

whole_text: "If this text was cut, read all of it in {0}."
follow: "Read {0} and follow it."
files_are_in: "The files that this text names are in {0}."
moved: "Read {0}."
also_read: "Also read {0}, and follow it."
only_tools: "Use tools for nothing but this: {0}."
no_tools: "Use no tools."
paths_start: "Links in this text start from the folder that holds {0}."
skill_heading: "Skill: {0}"

all_arguments: "<the arguments given>"
argument: "<argument {0}>"
named_argument: "<argument {0}, {1}>"
command_output: "(run {0} now, and use its output here)"
run_block: "Run this now, and use its output here:"
file_text: "{0} (read this file)"

read_first: Read first
read_first_lead: "Before you start, read these skills, in this order:"
members: Skills
members_lead: "Read these skills in this order, and apply them together:"
ask_first: " (ask the user before you act on it)"
skipped: "Do not apply {0} here: a skill with a higher priority prevails."
other_skills: Other skills
after: "If {0} is in use too, apply it before this skill."
prevails: "Conflicts with {0}. Where they disagree, {2} prevails."
yields: "Conflicts with {0}. Where they disagree, {1} prevails."
tie: "Conflicts with {0}. Neither prevails: use only one of them."

never_when: Do not use when
preconditions: Before you start
steps: Steps
forbidden: Never
pitfalls: Pitfalls
examples: Examples
example_input: "Input:"
example_output: "Output:"

inputs: Inputs
outputs: Outputs
required: required
default: "default {0}"
one_of: "one of {0}"
matching: "matching {0}"
at_least: "at least {0}"
at_most: "at most {0}"
format: "format {0}"
precision: "{0} decimal places"
workflow_lead: "Read and carry out each skill in turn. Stop at the first that fails."
output_of: "the output {1} of {0}"
input_of: "this workflow's input {1}"

running: Running it
running_lead: "Give each input with `--input NAME=VALUE`. The result is printed as JSON."
entry_point: "This starts {0} ({1}), with the inputs as JSON on standard input."
executable: an executable
within: "It must finish within {0} seconds."
memory: "It may use {0} MB of memory."

validation: Check the result
expect_exit: "It must exit with status {0}."
expect_output: "Its output must contain {0}."
verify: "{0} runs these checks, filling in each name in braces from `--input`."
fallback: If it fails
retry: "Mend the cause and try again, up to {0} attempts in all."
report: "Stop, and tell the user."

permissions: Permissions and risk
may_read_file: may read the project's files
may_write_file: may change the project's files
may_run_shell: may run commands
may_network_call: may use the network
writes: "It may change only these files: {0}."
risk_1: "Risk level 1: it only reads."
risk_2: "Risk level 2: it makes local edits."
risk_3: "Risk level 3: it changes the project."
risk_4: "Risk level 4: it touches infrastructure."

index_title: Skills
index_lead: "When a task matches a skill, read its file first and follow it. Paths in that file are relative to its folder."
index_shortened: "Descriptions shortened to fit: {0}."
index_left_out: "Skills left out to fit: {0} ({1})."

group_description: "Index of skills. Read it for: {0}."
group_lead: "Choose the skill that matches the task, read its file, and follow it. Paths start from the folder of the file that has them. If none matches, try another index."
group_pattern: "Each skill's file is {0}."
