//! A module as words and instructions. It knows their framing, and not what they mean.

use std::fmt::Display;
use std::ops::Range;

use rspirv::spirv::{MAGIC_NUMBER, Op, Word};

use crate::Error;

/// The largest module that is linked.
pub const LARGEST_MODULE_BYTES: usize = 512 << 20;
/// Sixteen times what the specification asks of a consumer.
pub(super) const MOST_IDS: Word = 1 << 26;

pub(super) const HEADER_WORDS: usize = 5;
const VERSION_AT: usize = 1;
pub(super) const BOUND_AT: usize = 3;

/// An error about the word at `offset`.
pub(super) fn malformed(offset: usize, what: impl Display) -> Error {
    Error::input(format!("malformed SPIR-V at word {offset}: {what}"))
}

/// A sound header, and instructions that end where the module does.
pub(super) struct Binary {
    pub(super) words: Vec<Word>,
    big_endian: bool,
}

impl Binary {
    pub(super) fn read(bytes: &[u8]) -> Result<Binary, Error> {
        if bytes.len() > LARGEST_MODULE_BYTES {
            return Err(Error::input(format!(
                "the module is larger than {} MiB",
                LARGEST_MODULE_BYTES >> 20
            )));
        }
        let big_endian = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
        if !big_endian && !bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) {
            let hint = "the input is a SPIR-V binary; spirv-as makes one from assembly text";
            return Err(malformed(0, "no magic number").hint(hint.to_owned()));
        }
        let (words, []) = bytes.as_chunks() else {
            return Err(malformed(bytes.len() / 4, "the module ends inside a word"));
        };
        let decode = |&word| if big_endian { Word::from_be_bytes(word) } else { Word::from_le_bytes(word) };
        let binary = Binary { words: words.iter().map(decode).collect(), big_endian };
        binary.check_header()?;
        binary.check_framing()?;
        Ok(binary)
    }

    fn check_header(&self) -> Result<(), Error> {
        if self.words.len() < HEADER_WORDS {
            return Err(malformed(self.words.len(), "the module ends inside its header"));
        }
        let (version, bound) = (self.words[VERSION_AT], self.bound());
        if !matches!(version.to_be_bytes(), [0, 1, _, 0]) {
            return Err(malformed(VERSION_AT, format!("{version:#010x} is no version 1.x")));
        }
        if !(1..=MOST_IDS).contains(&bound) {
            return Err(malformed(
                BOUND_AT,
                format!("the bound on ids is {bound}, not from 1 to {MOST_IDS}"),
            ));
        }
        Ok(())
    }

    fn check_framing(&self) -> Result<(), Error> {
        let mut offset = HEADER_WORDS;
        while let Some(&first) = self.words.get(offset) {
            let (count, left) = (word_count(first), self.words.len() - offset);
            if count == 0 || count > left {
                return Err(malformed(
                    offset,
                    format!("an instruction claims {count} words, with {left} left"),
                ));
            }
            offset += count;
        }
        Ok(())
    }

    /// Another module in the same byte order.
    pub(super) fn with_words(&self, words: Vec<Word>) -> Binary {
        Binary { words, ..*self }
    }

    pub(super) fn minor_version(&self) -> u8 {
        self.words[VERSION_AT].to_be_bytes()[2]
    }

    pub(super) fn bound(&self) -> Word {
        self.words[BOUND_AT]
    }

    /// Words as bytes, in this module's byte order.
    pub(super) fn encode(&self, parts: &[&[Word]]) -> Vec<u8> {
        let mut encoded = Vec::with_capacity(parts.iter().map(|part| part.len()).sum());
        let encode = |word: &Word| if self.big_endian { word.to_be_bytes() } else { word.to_le_bytes() };
        parts.iter().for_each(|part| encoded.extend(part.iter().map(encode)));
        encoded.into_flattened()
    }
}

fn word_count(first: Word) -> usize {
    (first >> 16) as usize
}

/// The instructions in `range`, which begins and ends at their boundaries.
pub(super) fn instructions(words: &[Word], mut range: Range<usize>) -> impl Iterator<Item = Instruction<'_>> {
    std::iter::from_fn(move || {
        let instruction = (!range.is_empty()).then(|| Instruction::at(words, range.start))?;
        range.start = instruction.end();
        Some(instruction)
    })
}

/// One instruction. Its words are counted from the one with its opcode.
#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub(super) offset: usize,
    pub(super) words: &'a [Word],
}

impl<'a> Instruction<'a> {
    pub(super) fn at(words: &'a [Word], offset: usize) -> Instruction<'a> {
        Instruction { offset, words: &words[offset..offset + word_count(words[offset])] }
    }

    pub(super) fn end(self) -> usize {
        self.offset + self.words.len()
    }

    pub(super) fn opcode(self) -> Word {
        self.words[0] & 0xffff
    }

    /// The opcode, unless it is newer than rspirv, and the words after it.
    pub(super) fn parts(self) -> (Option<Op>, &'a [Word]) {
        (Op::from_u32(self.opcode()), &self.words[1..])
    }

    pub(super) fn word(self, index: usize) -> Result<Word, Error> {
        self.words.get(index).copied().ok_or_else(|| self.error("lacks an operand"))
    }

    /// The string that starts at a word, and the index of the word after it.
    pub(super) fn string(self, index: usize) -> Result<(String, usize), Error> {
        let mut bytes: Vec<u8> = self.words.iter().skip(index).flat_map(|word| word.to_le_bytes()).collect();
        let length = bytes.iter().position(|&byte| byte == 0);
        bytes.truncate(length.ok_or_else(|| self.error("has a string with no end"))?);
        Ok((String::from_utf8_lossy(&bytes).into_owned(), index + bytes.len() / 4 + 1))
    }

    /// `predicate` follows the instruction's name.
    pub(super) fn error(self, predicate: impl Display) -> Error {
        match self.parts().0 {
            Some(op) => malformed(self.offset, format!("Op{op:?} {predicate}")),
            None => malformed(self.offset, format!("opcode {} {predicate}", self.opcode())),
        }
    }
}
