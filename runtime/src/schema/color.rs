use std::fmt;

/// Red, green, blue and alpha in sRGB, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Color {
    pub const WHITE: Self = Self([1.0; 4]);

    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes.map(|byte| f32::from(byte) / 255.0))
    }

    pub fn to_bytes(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round() as u8)
    }

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits: Vec<u8> =
            text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|d| d as u8)).collect::<Option<_>>()?;
        let byte = |index: usize| digits[2 * index] * 16 + digits[2 * index + 1];
        Some(Self::from_bytes(match digits[..] {
            [r, g, b] => [r * 17, g * 17, b * 17, 255],
            [_, _, _, _, _, _] => [byte(0), byte(1), byte(2), 255],
            [_, _, _, _, _, _, _, _] => [byte(0), byte(1), byte(2), byte(3)],
            _ => return None,
        }))
    }

    /// Linear RGB multiplied by `glow`, and alpha.
    pub fn glowing(self, glow: f64) -> glam::Vec4 {
        (self.to_linear() * glow as f32).extend(self.0[3])
    }

    pub fn to_linear(self) -> glam::Vec3 {
        let linear = |c: f32| if c <= 0.04045 { c / 12.92 } else { libm::powf((c + 0.055) / 1.055, 2.4) };
        glam::vec3(linear(self.0[0]), linear(self.0[1]), linear(self.0[2]))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b, a] = self.to_bytes();
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if a < 255 { write!(f, "{a:02x}") } else { Ok(()) }
    }
}
