//! The TIFFs of scientific programs that the `image` crate refuses: palettes, and samples of any number type.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, Rgb32FImage, RgbImage};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, PhotometricInterpretation, SampleFormat, Tag};

use super::picture::{MAX_PIXELS, check_size, unreadable};
use crate::error::{Error, Result};

pub enum Tiff {
    /// In its palette's colours.
    Palette(DynamicImage),
    /// Grey, with the file's own numbers, for which no value is black or white.
    Samples(DynamicImage),
    /// For the `image` crate.
    Ordinary,
}

type TiffDecoder<'a> = Decoder<Cursor<&'a [u8]>>;

fn open(contents: &[u8]) -> Result<TiffDecoder<'_>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = usize::try_from(8 * MAX_PIXELS).unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    Ok(Decoder::new(Cursor::new(contents)).map_err(unreadable)?.with_limits(limits))
}

/// The first value of a tag.
fn number(reader: &mut TiffDecoder, tag: Tag) -> Option<u16> {
    reader.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

pub fn load(contents: &[u8]) -> Result<Tiff> {
    let mut reader = open(contents)?;
    if reader.more_images() {
        return Err(Error::input("it is a stack of several pictures, and which one is meant is ambiguous")
            .help("save one slice as a file of its own"));
    }
    let bits = number(&mut reader, Tag::BitsPerSample).unwrap_or(1);
    let is_unsigned = number(&mut reader, Tag::SampleFormat).is_none_or(|format| format == SampleFormat::Uint.to_u16());
    let has_palette =
        number(&mut reader, Tag::PhotometricInterpretation) == Some(PhotometricInterpretation::RGBPalette.to_u16());
    let has_one_sample = number(&mut reader, Tag::SamplesPerPixel).is_none_or(|samples| samples == 1);
    if !has_one_sample || (!has_palette && is_unsigned && [1, 8, 16].contains(&bits)) {
        return Ok(Tiff::Ordinary);
    }
    let (width, height) = reader.dimensions().map_err(unreadable)?;
    check_size(width, height)?;
    let orientation = number(&mut reader, Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    let upright = |picture: Option<DynamicImage>| {
        let mut picture = picture.ok_or_else(|| unreadable("its samples do not match its size or its palette"))?;
        picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
        Ok::<_, Error>(picture)
    };
    if has_palette {
        let palette = reader.get_tag_u16_vec(Tag::ColorMap).map_err(unreadable)?;
        let grey = declared_grey(contents, &mut reader).map_err(unreadable)?;
        let indices = samples(&mut open(&grey)?, bits, width)?;
        let pixels = coloured(&indices, &palette).and_then(|pixels| RgbImage::from_raw(width, height, pixels));
        return upright(pixels.map(DynamicImage::from)).map(Tiff::Palette);
    }
    let pixels = samples(&mut reader, bits, width)?.into_iter().flat_map(|sample| [sample; 3]).collect();
    upright(Rgb32FImage::from_raw(width, height, pixels).map(DynamicImage::from)).map(Tiff::Samples)
}

/// A palette lists all its reds, then its greens and then its blues, in 16 bits.
fn coloured(indices: &[f32], palette: &[u16]) -> Option<Vec<u8>> {
    let colours = palette.len() / 3;
    let mut pixels = Vec::with_capacity(3 * indices.len());
    for index in indices.iter().map(|index| *index as usize) {
        if index >= colours {
            return None;
        }
        pixels.extend([0, 1, 2].map(|channel| (palette[channel * colours + index] >> 8) as u8));
    }
    Some(pixels)
}

/// A copy of the file that calls its indices shades of grey, as the `tiff` crate decodes no picture with a palette.
fn declared_grey(contents: &[u8], reader: &mut TiffDecoder) -> std::io::Result<Vec<u8>> {
    const BIG_TIFF: u16 = 43;
    reader.goto_offset(2)?;
    // A directory is a count and that many entries. Each is a tag, a type, a count and a value.
    let (count_bytes, entry_bytes, value_at) = if reader.read_short()? == BIG_TIFF { (8, 20, 12) } else { (2, 12, 8) };
    let mut entry = reader.ifd_pointer().map_or(0, |directory| directory.0) + count_bytes;
    loop {
        reader.goto_offset_u64(entry)?;
        if reader.read_short()? == Tag::PhotometricInterpretation.to_u16() {
            break;
        }
        entry += entry_bytes;
    }
    let grey = PhotometricInterpretation::BlackIsZero.to_u16();
    let grey = if reader.byte_order() == ByteOrder::BigEndian { grey.to_be_bytes() } else { grey.to_le_bytes() };
    let mut copy = contents.to_vec();
    let value = copy.get_mut((entry + value_at) as usize..).and_then(|rest| rest.first_chunk_mut());
    *value.ok_or(std::io::ErrorKind::UnexpectedEof)? = grey;
    Ok(copy)
}

/// One number a pixel, row by row from the top.
fn samples(reader: &mut TiffDecoder, bits: u16, width: u32) -> Result<Vec<f32>> {
    fn widened<T: num_traits::AsPrimitive<f32>>(samples: Vec<T>) -> Vec<f32> {
        samples.into_iter().map(T::as_).collect()
    }
    if !bits.is_power_of_two() {
        return Err(unreadable(format!("it has {bits} bits a pixel")));
    }
    Ok(match reader.read_image().map_err(unreadable)? {
        DecodingResult::U8(bytes) => unpacked(&bytes, bits.into(), width as usize),
        DecodingResult::U16(samples) => widened(samples),
        DecodingResult::U32(samples) => widened(samples),
        DecodingResult::U64(samples) => widened(samples),
        DecodingResult::I8(samples) => widened(samples),
        DecodingResult::I16(samples) => widened(samples),
        DecodingResult::I32(samples) => widened(samples),
        DecodingResult::I64(samples) => widened(samples),
        DecodingResult::F16(samples) => samples.into_iter().map(f32::from).collect(),
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => widened(samples),
    })
}

/// Small samples share a byte, from its high end, and each row starts a new one.
fn unpacked(bytes: &[u8], bits: usize, width: usize) -> Vec<f32> {
    let sample = |row: &[u8], x: usize| f32::from((row[x * bits / 8] << (x * bits % 8)) >> (8 - bits));
    bytes.chunks_exact((width * bits).div_ceil(8)).flat_map(|row| (0..width).map(move |x| sample(row, x))).collect()
}
