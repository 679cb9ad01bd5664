"""Words that people say whatever they are talking about.

Descriptions are few and formal, so "think" or "今天" is as rare in them as "kubernetes" is, and
would count as much. These are not stop words: "check" or "write" may be all that a prompt has.
"""

from skillc.routing.words import stem

_ENGLISH = """
able actual actually add ago ahead almost along already always another anybody anyone anything
anyway anywhere around ask away back bad basically become before begin believe best better between
big bit boss bring call came care case certain change check clear close come company complete couple
course create current currently day decide different done down during early easy either else end
enough entire even ever every everybody everyone everything exactly exist fact far feel few figure
find fine first folks follow found four full further gave general go gone gonna good great guess guy
half hand happen hard hear hello hey hi high hold honestly hope hour however huge idea important
include instead keep kind kinda knew know large last late later least leave left less little long
look lot love made main make many matter maybe mean mind minute month morning move myself name near
never new next nice nobody none nothing number off often oh ok okay old once one only open over part
people per perhaps person pick place point possible pretty probably problem properly provide put
question quick quickly quite rather ready real really reason right run said same saw say second see
seem seen set several show side simple since small somebody someone something somewhere soon sorry
sort specific start stay still stop stuff suppose sure take talk team tell thank thing think though
thought three through time today together told tomorrow took top totally tried try turn two under
understand until user usually wanna way week well went whatever whole within without wonder work
worry write wrong yeah year yes yesterday yet
"""
_CHINESE = """
人 大 小 多 少 上 下 中 里 外 前 后 来 去 到 出 过 有 没 不 无 要 会 能 可 以 想 说 看 做 用 给 让
被 从 对 向 于 而 但 并 且 如 果 因 所 之 者 等 些 每 各 此 该 哪 谁 何 怎 么 什 样 他 她 它 自 己
很 太 更 最 还 又 再 才 只 已 经 正 好 得 地 着 一 二 两 三 几 次 点 天 年 月 今 明 现 事 东 西 子
儿 家 头 道 知 觉 应 真 比 别 先 刚 老 总 起 开 成 行 生 发 种 将 帮 弄 搞 干 挺 咱 啥 咋 啊 呀 呗
啦 嘛 哦 哈
现在 今天 昨天 明天 最近 已经 还是 但是 不过 因为 所以 如果 然后 或者 以及 而且 虽然 就是 不是 是不
没有 有没 能不 不能 不要 要不 应该 可能 觉得 感觉 知道 不知 看看 帮忙 麻烦 谢谢 你好 自己 大家 他们
咱们 别人 东西 事情 时候 一些 一点 有点 一直 一起 一样 这样 那样 这些 那些 这种 这么 那么 那个 哪些
哪个 为什 怎样 是否 比较 非常 特别 真的 其实 到底 好像 直接 出来 起来 下来 给我 我想 想要 我的 我有
一份 几个 很多 开始 问题 情况 用户 相关 通过 包括 提供 支持
"""

EVERYDAY_TERMS = frozenset(map(stem, (_ENGLISH + _CHINESE).split()))
