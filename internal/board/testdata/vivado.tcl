# Stands in for Vivado: takes its command line, and runs the script with commands that only record their calls.
# STANDIN is a dictionary of properties that replace those of a good build.

set standin [dict create version 2023.2.1 synth_1.PROGRESS 100% impl_1.PROGRESS 100% \
    impl_1.STATS.WNS 0.042000 impl_1.STATS.WHS 0.010000 impl_1.STATS.TPWS 0.000000]
if {[info exists env(STANDIN)]} {
    set standin [dict merge $standin $env(STANDIN)]
}

proc record {args} { puts "call: $args" }

foreach command {create_project set_property launch_runs wait_on_run open_run report_utilization report_timing_summary create_ip} {
    interp alias {} $command {} record $command
}
proc version {args} { dict get $::standin version }
proc current_fileset {} { return sources_1 }
proc get_runs {run} { return $run }
proc get_property {name object} { dict get $::standin $object.$name }

proc add_files {_ fileset files} {
    foreach file $files {
        if {![file isfile $file]} { error "no file $file in [pwd]" }
        record add_files $fileset $file
    }
}

proc write_bitstream {_ path} {
    record write_bitstream $path
    set file [open $path w]
    puts -nonewline $file abc
    close $file
}

set script [lindex $argv [lsearch $argv -source]+1]
set at [lsearch $argv -tclargs]
set argv [expr {$at < 0 ? "" : [lrange $argv $at+1 end]}]
source $script
