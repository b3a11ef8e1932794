//! Processor features.

/// A set of features, one bit each, in the order of [`Target::features`](super::Target::features).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Features(pub u64);

/// The prelude declares these for every target, so that patterns can ask for them like any other.
impl Features {
    pub const POSITION_INDEPENDENT: Self = Self(1);
    pub const OPTIMIZE_FOR_SIZE: Self = Self(1 << 1);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct FeatureTest {
    pub with: u64,
    pub without: u64,
}

impl FeatureTest {
    pub const ALWAYS: Self = Self { with: 0, without: 0 };

    pub fn passes(self, features: Features) -> bool {
        features.0 & (self.with | self.without) == self.with
    }
}

/// A feature or a processor.
#[derive(Debug)]
pub struct FeatureGroup {
    pub name: &'static str,
    pub description: &'static str,
    /// Everything that it turns on, directly or not.
    pub features: Features,
}

#[derive(Debug)]
pub struct Abi {
    pub name: &'static str,
    /// What stands for it in predicates.
    pub feature: Features,
    pub needs: Features,
}
