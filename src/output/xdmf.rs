//! The file that tells ParaView how to read `fields.h5`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::blueprint::write_at;
use super::fields_writer::Description;
use super::files::write_whole;
use crate::error::Result;

const HEADER: &str = r#"<?xml version="1.0"?>
<Xdmf Version="2.0">
 <Domain>
  <Grid Name="flow" GridType="Collection" CollectionType="Temporal">
"#;
const FOOTER: &str = "  </Grid>\n </Domain>\n</Xdmf>\n";

pub struct Xdmf {
    path: PathBuf,
    /// One of our own fixed names, so it needs no escaping.
    data_file: String,
    description: Description,
    /// `None` until the file has been written.
    written: Option<Written>,
}

#[derive(Clone, Copy)]
struct Written {
    snapshots: usize,
    footer_address: u64,
}

impl Xdmf {
    pub fn new(data: &Path, description: &Description) -> Xdmf {
        let data_file = data.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Xdmf {
            path: data.with_extension("xdmf"),
            data_file,
            description: Description { case: String::new(), ..description.clone() },
            written: None,
        }
    }

    /// A 2D mesh would land in the YZ plane, so this is a 3D one with a single layer.
    fn grid(&self, index: usize, time: f64) -> String {
        let Description { grid, units, double, .. } = self.description;
        let ([x, y], dx, shape) = (units.to_case([0.5; 2]), units.dx, format!("1 {} {}", grid.ny, grid.nx));
        let (file, number) =
            (&self.data_file, format!(r#"NumberType="Float" Precision="{}" Format="HDF""#, if double { 8 } else { 4 }));
        format!(
            r#"   <Grid Name="snapshot_{index}" GridType="Uniform">
    <Time Value="{time}"/>
    <Topology TopologyType="3DCoRectMesh" Dimensions="{shape}"/>
    <Geometry GeometryType="ORIGIN_DXDYDZ">
     <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">0 {y} {x}</DataItem>
     <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{dx} {dx} {dx}</DataItem>
    </Geometry>
    <Attribute Name="velocity" AttributeType="Vector" Center="Node">
     <DataItem Dimensions="{shape} 3" {number}>{file}:/xdmf/velocity_{index:06}</DataItem>
    </Attribute>
    <Attribute Name="pressure" AttributeType="Scalar" Center="Node">
     <DataItem Dimensions="{shape}" {number}>{file}:/xdmf/pressure_{index:06}</DataItem>
    </Attribute>
    <Attribute Name="solid" AttributeType="Scalar" Center="Node">
     <DataItem Dimensions="{shape}" NumberType="UChar" Precision="1" Format="HDF">{file}:/xdmf/solid</DataItem>
    </Attribute>
   </Grid>
"#
        )
    }

    /// Makes the file list the snapshots at `times`, which start with those that it was last given.
    pub fn update(&mut self, times: &[f64]) -> Result<()> {
        let appended = self.written.and_then(|written| self.append(written, times).ok());
        let footer_address = match appended {
            Some(address) => address,
            None => self.rewrite(times)?,
        };
        self.written = Some(Written { snapshots: times.len(), footer_address });
        Ok(())
    }

    fn grids(&self, times: &[f64], first: usize) -> String {
        times.iter().enumerate().skip(first).map(|(index, time)| self.grid(index, *time)).collect()
    }

    /// Gives the footer's address, as `append` does.
    fn rewrite(&self, times: &[f64]) -> Result<u64> {
        let grids = self.grids(times, 0);
        write_whole(&self.path, [HEADER, &grids, FOOTER].concat())?;
        Ok((HEADER.len() + grids.len()) as u64)
    }

    fn append(&self, written: Written, times: &[f64]) -> io::Result<u64> {
        let grids = self.grids(times, written.snapshots);
        let mut file = File::options().write(true).open(&self.path)?;
        // The file grows by blanks first, so that it is still XML if the disk fills half way.
        write_at(&mut file, written.footer_address + FOOTER.len() as u64, " ".repeat(grids.len()).as_bytes())?;
        write_at(&mut file, written.footer_address, [&grids, FOOTER].concat().as_bytes())?;
        Ok(written.footer_address + grids.len() as u64)
    }
}
