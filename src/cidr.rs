//! IP addresses and blocks, parsed by the standard library.

use std::net::IpAddr;

/// The most characters in an address: six groups of IPv6 and an IPv4 tail.
pub const LONGEST_ADDRESS: usize = 45;

/// The bits in an address of its family, the bits that are fixed, and the address from its top word down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block(pub [u32; 6]);

/// The bits in the address's family, and the address in the top of 128.
pub fn address(text: &[u16]) -> Option<(u32, u128)> {
    let mut bytes = [0; LONGEST_ADDRESS];
    for (byte, &unit) in bytes.iter_mut().zip(text) {
        *byte = unit.try_into().ok()?;
    }
    Some(match str::from_utf8(bytes.get(..text.len())?).ok()?.parse().ok()? {
        IpAddr::V4(address) => (32, u128::from(address.to_bits()) << 96),
        IpAddr::V6(address) => (128, address.to_bits()),
    })
}

impl Block {
    /// As [`address`] gives them, with the number of bits that are fixed between.
    pub fn parts(&self) -> (u32, u32, u128) {
        let [family, fixed, words @ ..] = self.0;
        (family, fixed, join_words(&words))
    }

    /// The first address in the block, and the last.
    pub fn ends(&self) -> (IpAddr, IpAddr) {
        let [family, fixed, words @ ..] = self.0;
        let (bits, free) = (join_words(&words), u128::MAX.checked_shr(fixed).unwrap_or(0));
        let address =
            |bits: u128| if family == 32 { IpAddr::V4(((bits >> 96) as u32).into()) } else { IpAddr::V6(bits.into()) };
        (address(bits & !free), address(bits | free))
    }

    /// Reads `address/bits`. Bits set beyond the fixed ones are ignored.
    pub fn parse(text: &[u16]) -> Option<Self> {
        let (start, slash_and_bits) = text.split_at(text.iter().position(|&unit| unit == u16::from(b'/'))?);
        let digits = slash_and_bits.get(1..).filter(|digits| matches!(digits.first(), Some(0x30..0x3a)))?;
        let (family, bits) = address(start)?;
        let fixed = u32::try_from(crate::number::Number::parse_long(digits)?).ok().filter(|&fixed| fixed <= family)?;
        Some(Self([family, fixed, (bits >> 96) as u32, (bits >> 64) as u32, (bits >> 32) as u32, bits as u32]))
    }
}

/// Whether `text` is an address in the block with these words.
pub fn contains(block: &[u32], text: &[u16]) -> bool {
    let ([family, fixed, words @ ..], Some((its_family, bits))) = (block, address(text)) else { return false };
    *family == its_family && (join_words(words) ^ bits).leading_zeros() >= *fixed
}

fn join_words(words: &[u32]) -> u128 {
    words.iter().fold(0, |joined, &word| joined << 32 | u128::from(word))
}
