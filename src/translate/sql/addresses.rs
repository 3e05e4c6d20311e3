//! AWS's `cidr`.

use super::dialect::sqlite_without_nul;
use super::spelling::{exists, one_row};
use super::{Dialect, Writer};
use crate::cidr::Block;
use crate::diagnostic::Result;
use crate::number::Number;
use std::net::IpAddr;

impl Writer<'_> {
    /// Whether a string is an address in the block.
    pub fn in_block(&mut self, text: &str, block: &Block) -> Result<String> {
        let (IpAddr::V4(first), IpAddr::V4(last)) = block.ends() else {
            return Err(self.refuse("a database cannot safely read a string as an IPv6 address"));
        };
        let [first, last] = [first, last].map(|address| self.number(Number::Double(address.to_bits().into())).double);
        if self.dialect == Dialect::Postgres {
            let byte = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])";
            let number = format!("{text}::inet - '0.0.0.0'");
            return Ok(format!(
                "CASE WHEN {text} ~ '^({byte}[.]){{3}}{byte}$' THEN {number} BETWEEN {first} AND {last} END"
            ));
        }
        // JSON allows no leading zero and no empty item either.
        let (array, digits) = (format!("'[' || replace({text}, '.', ',') || ']'"), sqlite_without_nul(text, ' '));
        let table =
            one_row(&format!("iif({digits} NOT GLOB '*[^0-9.]*' AND json_valid({array}), {array}, NULL) AS _bytes"));
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| format!("(_bytes ->> {index})"));
        let number = format!("(({a} * 256 + {b}) * 256 + {c}) * 256 + {d}");
        let is_valid = format!("json_array_length(_bytes) = 4 AND max({a}, {b}, {c}, {d}) < 256");
        Ok(exists(&table, &format!("{is_valid} AND {number} BETWEEN {first} AND {last}")))
    }
}
