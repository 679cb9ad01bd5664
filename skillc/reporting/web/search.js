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

const addCount = (counts, key, times) => counts.set(key, (counts.get(key) ?? 0) + times);
const damped = (times) => 1 + Math.log(times);
const isAscii = (text) => /^[\0-\x7f]*$/.test(text);

class SearchIndex {
  constructor(tables) {
    this.tables = tables;
    this.cjk = new RegExp(`^[${tables.cjk}]`);
    this.run = new RegExp(`[[\\p{L}\\p{N}]--[${tables.cjk}]]+|[${tables.cjk}]+`, "gv");
    this.stopWords = new Set(tables.stop_words);
    this.everyday = new Set(tables.everyday_terms);
    this.holders = new Map(); // for each term, how often each skill has it
    tables.counts.forEach((counts, at) => {
      for (const [term, times] of Object.entries(counts)) {
        if (!this.holders.has(term)) this.holders.set(term, new Map());
        this.holders.get(term).set(at, times);
      }
    });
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

  idf(holders) {
    return 1 + Math.log((1 + this.tables.names.length) / (1 + holders));
  }

  weight(term, holders) {
    const { everyday_weight, character_weight } = this.tables;
    const salience = (this.everyday.has(term) ? everyday_weight : 1) * (this.isCharacter(term) ? character_weight : 1);
    return salience * this.idf(holders);
  }

  holderCount(term) {
    return this.holders.get(term)?.size ?? 0;
  }

  /** A term's score in each name and description. */
  onCards(term) {
    const weight = this.weight(term, this.holderCount(term));
    const scored = ([at, times]) => [at, (weight * damped(times)) / this.tables.lengths[at]];
    return new Map([...(this.holders.get(term) ?? [])].map(scored));
  }

  /** Each skill's best score for another term that begins as this one does. */
  beginningAlike(term) {
    const prefix = (one) => one.slice(0, this.tables.prefix_letters);
    const found = new Map();
    for (const other of this.holders.keys()) {
      if (other === term || prefix(other) !== prefix(term)) continue;
      for (const [at, score] of this.onCards(other)) found.set(at, Math.max(score, found.get(at) ?? 0));
    }
    return found;
  }

  inBodies(needles, reach) {
    const counts = new Map();
    for (const needle of reach ? needles : []) this.countInBodies(counts, needle, reach);
    return new Map([...counts].map(([at, times]) => [at, times / (times + this.tables.half_counts[at])]));
  }

  countInBodies(counts, needle, reach) {
    const { stretches } = this.tables;
    for (const [token, postings] of this.tables.tokens) {
      if (!token.includes(needle)) continue;
      const times = token.split(needle).length - 1;
      for (let next = 0, stretch = 0; next < postings.length; next += 2) {
        stretch += postings[next];
        if (stretch % stretches >= reach) continue;
        addCount(counts, Math.floor(stretch / stretches), times * postings[next + 1]);
      }
    }
  }

  isCharacter(term) {
    return term.length === 1 && this.cjk.test(term);
  }

  /** In how many of a body's stretches each term is counted. As in `Bodies.find`, the rarest go furthest. */
  reaches(terms) {
    const { whole, most_others, stretches } = this.tables;
    const rarest = [...terms].sort();
    rarest.sort((a, b) => this.isCharacter(a) - this.isCharacter(b) || this.holderCount(a) - this.holderCount(b));
    const scanned = rarest.slice(0, whole + most_others);
    const opening = Math.max(1, stretches - (scanned.length - whole));
    return new Map(scanned.map((term, at) => [term, at < whole ? stretches : opening]));
  }

  /** What each word adds by names and descriptions, and the extras: by bodies and by prefixes. */
  parts(query) {
    const { body_weight, prefix_weight } = this.tables;
    const forms = this.words(query).map((word) => this.formOf(word));
    const counts = new Map();
    for (const { term } of forms) addCount(counts, term, 1);
    const reaches = this.reaches(counts.keys());
    const parts = [];
    const extras = [];
    for (const [term, times] of counts) {
      const weight = damped(times) * this.weight(term, this.holderCount(term));
      parts.push({ weight, scores: this.onCards(term) });
      const scores = this.inBodies(forms.find((form) => form.term === term).needles, reaches.get(term));
      const weightInBodies = (body_weight * this.weight(term, scores.size) ** 2) / this.idf(0);
      extras.push({ weight: damped(times) * weightInBodies, scores });
      extras.push({ weight: prefix_weight * weight, scores: this.beginningAlike(term) });
    }
    return { parts, extras: extras.filter((part) => part.scores.size) };
  }

  hits(query) {
    const { names, spellings } = this.tables;
    const { parts, extras } = this.parts(query);
    const totals = names.map(() => 0);
    for (const { weight, scores } of [...parts, ...extras]) {
      for (const [at, score] of scores) totals[at] += weight * score;
    }
    const length = Math.hypot(...parts.map((part) => part.weight));
    const ceiling = extras.reduce((sum, part) => sum + part.weight, length);
    const typed = query.trim().toLowerCase();
    const isNamed = (at) => typed && (typed === names[at] || typed === spellings[at]);
    return names
      .map((name, at) => ({ name, score: isNamed(at) ? 1 : totals[at] / (ceiling || 1) }))
      .filter((hit) => hit.score > 0);
  }
}
