// Ranking as `skillc search` does. Live, the server ranks. A report carries the tables of
// search/exported.py, and this adds them up in the order of `Ranker.rank`.

let searchIndexes;

/** The ids of what a query finds, the best first. */
async function rankedIds(query) {
  if (live) return api("search", { query });
  const indexes = await (searchIndexes ??= unpackIndexes());
  const hits = indexes.flatMap((index) => index.hits(query));
  return hits.sort((a, b) => b.score - a.score).map((hit) => hit.name);
}

const unpackIndexes = async () => (await unpacked(data.search)).map((tables) => new SearchIndex(tables));

/** What reporting/packing.py made. */
async function unpacked(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

const addWeight = (weights, at, amount) => weights.set(at, (weights.get(at) ?? 0) + amount);
const isAscii = (text) => /^[\0-\x7f]*$/.test(text);

class SearchIndex {
  constructor(tables) {
    this.tables = tables;
    this.cjk = new RegExp(`^[${tables.cjk}]`);
    this.run = new RegExp(`[[\\p{L}\\p{N}]--[${tables.cjk}]]+|[${tables.cjk}]+`, "gv");
    this.stopWords = new Set(tables.stop_words);
    this.forms = new Map();
    for (const [term, needles, words] of tables.forms) {
      for (const word of words) this.forms.set(word, { term, needles });
    }
  }

  /** Chinese has no spaces, so it gives its characters and their pairs. */
  words(query) {
    let text = query.normalize("NFKC").toLowerCase();
    for (const [sign, word] of Object.entries(this.tables.spelled_out)) {
      text = text.replaceAll(sign, word);
    }
    const pieces = (run) => [...run].flatMap((one, at) => [one, run.slice(at, at + 2)]).slice(0, -1);
    return (text.match(this.run) ?? [])
      .flatMap((run) => (this.cjk.test(run) ? pieces(run) : [run]))
      .filter((word) => !this.stopWords.has(word));
  }

  formOf(word) {
    return this.forms.get(word) ?? { term: word, needles: [isAscii(word) ? ` ${word}` : word] };
  }

  idf(found) {
    return Math.log(1 + (this.tables.names.length - found.size + 0.5) / (found.size + 0.5));
  }

  /** The weight, in each name and description, of the terms that are wanted. */
  occurrences(isWanted) {
    const { named, name_weights, described, description_weights } = this.tables;
    const found = new Map();
    named.forEach((terms, at) => {
      for (const term of terms) if (isWanted(term)) addWeight(found, at, name_weights[at]);
      for (const term of described[at]) {
        if (isWanted(term)) addWeight(found, at, description_weights[at]);
      }
    });
    return found;
  }

  addBodies(found, needle, reach) {
    const { stretches, body_weights } = this.tables;
    for (const [token, postings] of this.tables.tokens) {
      if (!token.includes(needle)) continue;
      const times = token.split(needle).length - 1;
      for (let next = 0, stretch = 0; next < postings.length; next += 2) {
        stretch += postings[next];
        if (stretch % stretches >= reach) continue;
        const at = Math.floor(stretch / stretches);
        addWeight(found, at, times * postings[next + 1] * body_weights[at]);
      }
    }
  }

  isCharacter(term) {
    return term.length === 1 && this.cjk.test(term);
  }

  /** In how many of a body's stretches each term is counted. As in `Bodies.find`, the rarest go furthest. */
  reaches(terms) {
    const { described, whole, most_others, stretches } = this.tables;
    const times = new Map(terms.map((term) => [term, 0]));
    for (const text of described) for (const term of text) if (times.has(term)) addWeight(times, term, 1);
    const rarest = [...times.keys()].sort();
    rarest.sort((a, b) => this.isCharacter(a) - this.isCharacter(b) || times.get(a) - times.get(b));
    const scanned = rarest.slice(0, whole + most_others);
    const opening = Math.max(1, stretches - (scanned.length - whole));
    return new Map(scanned.map((term, at) => [term, at < whole ? stretches : opening]));
  }

  termPart({ term, needles }, reach) {
    const { described, lead_lengths, lead_weight, character_weight } = this.tables;
    const found = this.occurrences((one) => one === term);
    for (const at of found.keys()) {
      if (described[at].slice(0, lead_lengths[at]).includes(term)) addWeight(found, at, lead_weight);
    }
    const onCards = this.idf(found);
    for (const needle of reach ? needles : []) this.addBodies(found, needle, reach);
    const weight = this.isCharacter(term) ? character_weight : 1;
    return { found, ceiling: (weight * (onCards + this.idf(found))) / 2 };
  }

  prefixPart(start) {
    const found = this.occurrences((term) => term.startsWith(start));
    return { found, ceiling: this.tables.prefix_weight * this.idf(found) };
  }

  pairPart(pair) {
    const [first, second] = pair.split(" ");
    const found = new Map();
    this.tables.described.forEach((terms, at) => {
      if (terms.some((term, place) => term === first && terms[place + 1] === second)) {
        found.set(at, this.tables.description_weights[at]);
      }
    });
    return { found, ceiling: found.size && this.tables.pair_weight * this.idf(found) };
  }

  parts(query) {
    const letters = this.tables.prefix_letters;
    const forms = this.words(query).map((word) => this.formOf(word));
    const terms = forms.map((form) => form.term);
    const starts = terms.filter((term) => term.length >= letters).map((term) => term.slice(0, letters));
    const pairs = terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
    const firsts = forms.filter((form, at) => terms.indexOf(form.term) === at);
    const reaches = this.reaches(terms);
    return [
      ...firsts.map((form) => this.termPart(form, reaches.get(form.term))),
      ...[...new Set(starts)].map((start) => this.prefixPart(start)),
      ...[...new Set(pairs)].filter((pair) => !this.cjk.test(pair)).map((pair) => this.pairPart(pair)),
    ];
  }

  hits(query) {
    const { names, spellings, saturation } = this.tables;
    const totals = names.map(() => 0);
    let most = 0;
    for (const { found, ceiling } of this.parts(query)) {
      most += ceiling;
      for (const [at, amount] of found) totals[at] += (ceiling * amount) / (amount + saturation);
    }
    const typed = query.trim().toLowerCase();
    const isNamed = (at) => typed && (typed === names[at] || typed === spellings[at]);
    return names
      .map((name, at) => ({ name, score: isNamed(at) ? 1 : totals[at] / (most || 1) }))
      .filter((hit) => hit.score > 0);
  }
}
