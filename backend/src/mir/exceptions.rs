//! What a personality routine needs to know of a function: its calls that may unwind, and what catches them.

/// An `invoke` in the final code.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// The label before the call. The next label is after it.
    pub label: u32,
    pub landing: u32,
    pub action: u32,
}

#[derive(Debug, Default)]
pub struct Exceptions {
    /// The globals that describe types, or `None` for any exception. Selectors count them from 1.
    pub types: Vec<Option<u32>>,
    /// The action table and the filters, as the Itanium C++ ABI encodes them.
    pub actions: Vec<u8>,
    pub filters: Vec<u8>,
    /// In order, once the layout is fixed.
    pub call_sites: Vec<CallSite>,
}

impl Exceptions {
    pub fn selector(&mut self, type_info: Option<u32>) -> u32 {
        let known = self.types.iter().position(|&known| known == type_info);
        self.types.extend(known.is_none().then_some(type_info));
        known.map_or(self.types.len(), |position| position + 1) as u32
    }

    /// The selector of a list of the types that may pass.
    pub fn filter(&mut self, types: &[Option<u32>]) -> i64 {
        let start = self.filters.len() as i64;
        for &type_info in types {
            let selector = self.selector(type_info);
            self.filters.extend_from_slice(gimli::leb128::write::Leb128::unsigned(selector.into()).bytes());
        }
        self.filters.push(0);
        -1 - start
    }

    /// The action that tries these selectors in turn. A selector of 0 is a cleanup, and so is the action 0.
    pub fn action(&mut self, selectors: &[i64]) -> u32 {
        if let [] | [0] = selectors {
            return 0;
        }
        let start = self.actions.len() as u32;
        for (position, &selector) in selectors.iter().enumerate() {
            self.actions.extend_from_slice(gimli::leb128::write::Leb128::signed(selector).bytes());
            // The distance from here to the next record.
            self.actions.push((position + 1 < selectors.len()).into());
        }
        start + 1
    }
}
