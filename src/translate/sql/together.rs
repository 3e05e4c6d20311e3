//! AWS's rule that one item of an array must meet all the keys under it. `vm::together` has the rules.
//!
//! One walk finds the values of all the keys, each with its *trail*: the item that it lies in of each array above it.
//!
//! ```text
//! {"<the array's address>": [<the length of its path>, "<the item around it>", "<the item>"], …}
//! ```
//!
//! A search then takes each alternative's keys in order, and picks for each a passing value whose trail agrees with those
//! picked so far. It forgets the arrays that no later key can be in, so separate arrays do not multiply.

use super::node::{Node, Type};
use super::spelling::{any, exists, json_array, json_string, one_row};
use super::walk::{CHILD_PATH, Column};
use super::{Dialect, Writer};
use crate::diagnostic::Result;
use crate::ir::{Clause, Key, Kind, Together};
use std::collections::BTreeMap;

impl Writer<'_> {
    #[inline(never)]
    pub fn together(&mut self, together: &Together) -> Result<String> {
        let path = |key: &Key| Ok(self.storable(key.input.of(self.inputs).field.name())? + ".");
        let paths = together.keys.iter().map(path).collect::<Result<Vec<_>>>()?;
        let (values, plan) = (self.values_by_key(together, &paths)?, self.plan(together, &paths)?);
        let dialect = self.dialect;

        let (empty, trail) = (empty_trail(dialect), "(_pick.value -> 1)");
        let picks = dialect.items("_found._values -> (_ways._keys -> 0 ->> 0)");
        let mut is_taken = "_pick.value ->> 0 = 'passes'".to_string();
        if together.keys.iter().any(|key| key.may_be_absent) {
            // A value that passes outside an array chooses no item of it.
            let other = "(_other.value -> 1)";
            let is_above = format!(
                "_other.value ->> 0 = 'passes' AND {other} <> {trail} AND {} = {trail}",
                merged(dialect, trail, other)
            );
            is_taken += &format!(" AND NOT {}", exists(&format!("{picks} AS _other"), &is_above));
        }
        let both = merged(dialect, "_ways._trail", trail);
        let agrees = format!("{} = {both}", merged(dialect, &both, "_ways._trail"));
        let chosen = merged(dialect, "_ways._trail", &format!("coalesce({trail}, {empty})"));
        let search = format!(
            "WITH RECURSIVE _ways(_keys, _trail) AS (SELECT value, {empty} FROM {} \
             UNION SELECT {}, {} FROM _ways LEFT JOIN {picks} AS _pick ON {agrees} WHERE _ways._keys <> '[]' AND \
             CASE WHEN _pick.value IS NULL THEN _ways._keys -> 0 ->> 1 = 'may be absent' ELSE {is_taken} END) \
             SELECT 1 FROM _ways WHERE _keys = '[]'",
            dialect.items(&plan),
            dialect.pick("_ways._keys - 0", "json_remove(_ways._keys, '$[0]')"),
            shortened(dialect, &chosen, "CAST(_ways._keys -> 0 ->> 2 AS INTEGER)"),
        );
        Ok(exists(&format!("{values} AS _found"), &format!("EXISTS ({search})")))
    }

    /// For each key of each alternative: its name, whether it may be absent, and how much of its path the next one shares.
    fn plan(&mut self, Together { keys, alternatives, .. }: &Together, paths: &[String]) -> Result<String> {
        let path = |key: Option<&u32>| key.and_then(|&key| paths.get(key as usize)).map_or("", String::as_str);
        let step = |(at, key): (usize, &u32), alternative: &[u32]| {
            let shared =
                path(Some(key)).chars().zip(path(alternative.get(at + 1)).chars()).take_while(|(a, b)| a == b).count();
            let may_be_absent = keys.get(*key as usize).is_some_and(|key| key.may_be_absent);
            format!("[\"k{key}\",\"{}\",{shared}]", if may_be_absent { "may be absent" } else { "needed" })
        };
        let steps =
            |alternative: &Vec<u32>| json_array(alternative.iter().enumerate().map(|key| step(key, alternative)));
        let plan = json_array(alternatives.iter().map(steps));
        self.check_size(plan.len())?;
        Ok(self.bind_json(plan))
    }

    /// A table of one row, whose `_values` has for each key a list of `[verdict, trail]`.
    fn values_by_key(&mut self, together: &Together, paths: &[String]) -> Result<String> {
        let (dialect, passes) = (self.dialect, self.passes_key(together)?);
        let members: Vec<String> =
            paths.iter().enumerate().map(|(key, path)| format!("\"k{key}\":{}", json_string(path))).collect();
        let named_paths = self.bind_json(format!("{{{}}}", members.join(",")));
        let keys = format!("{}({named_paths}) AS _key", dialect.pick("jsonb_each_text", "json_each"));
        let leads_to_a_key = exists(&keys, &format!("{} = 1", dialect.position("_key.value", CHILD_PATH)));
        let walk = self.walk(&self.root(), &trail_columns(dialect), &leads_to_a_key);

        let hits = format!(
            "SELECT DISTINCT _key.key AS _name, CASE WHEN {passes} THEN 'passes' ELSE 'fails' END AS _verdict, _trail \
             FROM _walk JOIN {keys} ON _key.value = _walk._path WHERE {}",
            self.walked().is_scalar(),
        );
        // Where a key has values in two arrays side by side, they lie in no item of those.
        let steps = format!(
            "SELECT _name, _verdict, _trail, CASE WHEN min(_step.key) OVER _around <> max(_step.key) OVER _around \
             THEN CAST(_step.value ->> 0 AS INTEGER) END AS _rival FROM _hits LEFT JOIN {} AS _step ON TRUE \
             WINDOW _around AS (PARTITION BY _name, _step.value ->> 1)",
            dialect.members("_hits._trail"),
        );
        let cuts = "SELECT _name, _verdict, _trail, min(_rival) AS _rival FROM _steps GROUP BY _name, _verdict, _trail";
        let trail = format!(
            "CASE WHEN _rival IS NULL THEN _trail ELSE {} END",
            shortened(dialect, "_cuts._trail", "_cuts._rival - 1")
        );
        let (list, object) = dialect.pick(
            (format!("jsonb_agg(jsonb_build_array(_verdict, {trail}))"), "jsonb_object_agg(_name, _list)"),
            (format!("json_group_array(json_array(_verdict, json({trail})))"), "json_group_object(_name, json(_list))"),
        );
        Ok(one_row(&format!(
            "({walk}, _hits AS ({hits}), _steps AS ({steps}), _cuts AS ({cuts}), \
             _lists AS (SELECT _name, {list} AS _list FROM _cuts GROUP BY _name) SELECT {object} FROM _lists) AS _values"
        )))
    }

    /// Whether the walked value passes the key `_key`.
    fn passes_key(&mut self, Together { body, keys, .. }: &Together) -> Result<String> {
        let (mut tests, mut pending) = (BTreeMap::<u32, Vec<&Clause>>::new(), vec![body]);
        while let Some(clause) = pending.pop() {
            match &clause.kind {
                // Beside a key's tests there is only its `exists: false`, which is under a NOT.
                Kind::Some(_, inner) => tests.entry(clause.span.start).or_default().push(inner),
                Kind::All(parts) | Kind::Any(parts) => pending.extend(parts),
                _ => {}
            }
        }
        let mut sql = "CASE _key.key".to_string();
        for (position, key) in keys.iter().enumerate() {
            let own = tests.get(&key.span.start).into_iter().flatten().take(key.tests as usize);
            let ways = own.map(|test| self.of_value(self.walked(), test)).collect::<Result<Vec<_>>>()?;
            sql += &format!(" WHEN 'k{position}' THEN {}", any(ways));
            self.check_size(sql.len())?;
        }
        Ok(sql + " END")
    }
}

fn trail_columns(dialect: Dialect) -> [Column; 5] {
    let (top, address) = ("CAST('/' AS TEXT)", "_walk._address || _child.id || '/'");
    let is_item = format!("_walk._type = 'array' AND {}", Node::row(dialect, "_child").is(Type::Object));
    let [object, array] = dialect.pick(["jsonb_build_object", "jsonb_build_array"], ["json_object", "json_array"]);
    let step = format!("{object}(_walk._array, {array}(length(_walk._path), _walk._item, {address}))");
    let column = |name, at_start: &str, of_child: String| Column { name, at_start: at_start.into(), of_child };
    let case = |condition: &str, then: &str, otherwise: &str| {
        format!("CASE WHEN {condition} THEN {then} ELSE {otherwise} END")
    };
    [
        Writer::path_column(),
        column("_address", top, address.into()),
        // Arrays directly within each other are one.
        column("_array", top, case("_walk._type = 'array'", "_walk._array", address)),
        column("_item", top, case(&is_item, address, "_walk._item")),
        column("_trail", empty_trail(dialect), case(&is_item, &merged(dialect, "_walk._trail", &step), "_walk._trail")),
    ]
}

fn empty_trail(dialect: Dialect) -> &'static str {
    dialect.pick("'{}'::jsonb", "'{}'")
}

/// The second wins where both have an array.
fn merged(dialect: Dialect, first: &str, second: &str) -> String {
    dialect.pick(format!("({first} || {second})"), format!("json_patch({first}, {second})"))
}

/// Without the arrays whose paths are longer than this.
fn shortened(dialect: Dialect, trail: &str, longest: &str) -> String {
    let object = dialect.pick(
        "coalesce(jsonb_object_agg(_kept.key, _kept.value), '{}')",
        "json_group_object(_kept.key, json(_kept.value))",
    );
    format!(
        "(SELECT {object} FROM {} AS _kept WHERE CAST(_kept.value ->> 0 AS INTEGER) <= {longest})",
        dialect.members(trail)
    )
}
