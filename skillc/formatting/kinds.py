"""The kinds of text that can be compared, and the verdicts."""

from typing import Literal

Likeness = Literal["same", "similar", "different"]

# By a file's ending or a fence's label.
KINDS = {
    **dict.fromkeys(["md", "mdc", "markdown"], "markdown"),
    **dict.fromkeys(["json", "jsonc", "json5"], "json"),
    **dict.fromkeys(["yaml", "yml"], "yaml"),
    **dict.fromkeys(["js", "mjs", "cjs", "jsx", "javascript"], "script"),
    **dict.fromkeys(["ts", "mts", "cts", "tsx", "typescript"], "script"),
    **dict.fromkeys(["css", "scss", "less", "pcss", "postcss"], "style"),
    **dict.fromkeys(["graphql", "gql"], "graphql"),
    **dict.fromkeys(["html", "htm", "vue"], "html"),
    "toml": "command",
}
