# The style of every figure. A script sets these, with lengths in inches, and then loads this file:
#   x_title, y_title
#   plot_height   of the plotting area
#   key_extra     how many entries its key has besides the series; -1 for no key
#   longest_extra the longest of those, if longer than 'memcpy'
#   right, axis_height   the margins to the right and below, if the usual ones do not suit
#   side          for a matrix, how many names stand side by side
# Names come from users, so whatever shows them is `noenhanced`, and none is used as a format.

data = figure . '.csv'
set encoding utf8
set datafile separator comma
of(number, value) = $1 == number ? value : NaN
larger(a, b) = a > b ? a : b

# ---- The page: one column of a two-column paper, with 7-point text ----
line_height = 0.125
letter_width(c) = strstrt(" ,.:;'|()-fijlrt", c) ? 0.037 : strstrt('abcdeghknopqsuvxyz', c) ? 0.059 : \
                  strstrt('mwMW%@#', c) ? 0.095 : 0.069
text_width(text) = sum [at=1:strlen(text)] letter_width(text[at:at])
if (!exists('rows_count')) { rows_count = 0 }
if (!exists('right')) { right = 0.12 }
if (!exists('axis_height')) { axis_height = 0.40 }
widest_row = 0.35
widest_entry = text_width(exists('longest_extra') ? longest_extra : 'memcpy')
do for [i=1:rows_count] { widest_row = larger(widest_row, text_width(rows[i])) }
do for [i=1:series_count] { widest_entry = larger(widest_entry, text_width(series[i])) }

left = rows_count ? 0.1 + widest_row : 0.52
plot_width = exists('side') ? side * (widest_row + 0.03) : 1.5
key_entries = key_extra < 0 ? 0 : series_count + key_extra
key_width = 0.38 + widest_entry
width = larger(larger(3.4, key_width), left + plot_width + right)
key_rows = ceil(1.0 * key_entries / larger(1, floor(width / key_width)))
key_height = key_rows * line_height + 0.03
bottom = key_height + axis_height
height = bottom + plot_height + 0.10

format = exists('piped_format') ? piped_format : 'pdf'
if (format eq 'pdf') {
    set terminal pdfcairo size width, height font 'sans-serif,7' fontscale 0.75 linewidth 1
    dot = 0.42
}
if (format eq 'png') {
    set terminal pngcairo size 300 * width, 300 * height font 'sans-serif,7' fontscale 3.125 \
        linewidth 2.1 dashlength 2.5
    dot = 1.75
}
if (format eq 'svg') {
    set terminal svg size 144 * width, 144 * height dynamic font 'sans-serif,14' background 'white'
    dot = 0.62
}
if (!exists('piped_format')) { set output figure . '.pdf' }

set lmargin at screen left / width
set rmargin at screen 1 - right / width
set bmargin at screen bottom / height
set tmargin at screen 1 - 0.10 / height

# Each entry of the key is placed by hand, since gnuplot's columns differ from format to format.
set key Left reverse noenhanced samplen 2.2
key_start = (width - key_width * ((key_entries - 1) / larger(1, key_rows) + 1)) / 2
key_x(entry) = (key_start + 0.31 + key_width * ((entry - 1) / key_rows)) / width
key_y(entry) = (key_height - line_height * ((entry - 1) % key_rows + 0.5)) / height

# ---- Ink: Okabe and Ito's colours, each with a marker of its own for greyscale ----
array colours[7] = [0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000]
array markers[15] = [7, 4, 9, 12, 11, 6, 5, 8, 13, 10, 15, 2, 3, 14, 1]
do for [i=1:30] {
    marker = markers[(i - 1) % 15 + 1]
    size = marker % 2 ? dot : 1.3 * dot  # an open marker leaves a filled one beneath it in view
    set style line i lc rgb colours[(i - 1) % 7 + 1] pt marker ps size lw 1.5
}
set style line 101 lc rgb '#000000' lw 1.5 dt (6, 3)  # a roof, or a proved bound
set style line 102 lc rgb '#DDDDDD' lw 0.7            # the grid
set border 3 lw 1
set tics nomirror out scale 0.5, 0.25
set grid back linestyle 102
set errorbars 0
set pointintervalbox 0
set xtics offset 0, format eq 'svg' ? 0.4 : 0.2
set ytics offset 0.4, 0
if (exists('x_title')) {
    set label x_title at graph 0.5, screen (bottom - 0.28) / height center noenhanced
}
if (exists('y_title')) {
    set label y_title at screen 0.09 / width, graph 0.5 center rotate noenhanced
}

# ---- Axes: each function gives the commands for a range, to be evaluated ----
error_axis(low, high) = sprintf( \
    "set logscale y; set yrange [1e%d:1e%d]; set format y '10^{%%T}'; unset mytics", \
    floor(log10(low * 0.7)), ceil(log10(high * 1.2)))
position_axis(low, high) = sprintf( \
    "set logscale x 2; set xrange [%g:%g]; set format x '2^{%%L}'; set xtics %d; unset mxtics", \
    low / 2, high * 2, high / low > 1000 ? 16 : 4)

# Finds LOW_min and HIGH_max. Columns 3 to 5 are a speed and its spread, which the roof lacks.
speed_range = "stats [*:*][*:*] data using ($1 > 0 ? $4 : $3) name 'LOW' nooutput; " . \
              "stats [*:*][*:*] data using ($1 > 0 ? $5 : $3) name 'HIGH' nooutput"

# A logarithmic axis from low to high, marked at 1, 2 and 5 where there is room.
speed_axis(axis, low, high) = \
    sprintf("set logscale %s; set %srange [%g:%g]; set format %s '%%g'; set %stics (%s)", \
            axis, axis, low / 1.25, high * 1.25, axis, axis, marks(low, high, \
            high / low > 2000 ? '1' : high / low > 100 ? '1 3' : \
            high / low > 6 ? '1 2 5' : high / low > 2.5 ? '1 2 3 5' : '1 1.2 1.5 2 3 4 6 8'))
marks(low, high, steps) = (list = '', \
    sum [power=floor(log10(low)) - 1:ceil(log10(high))] sum [step=1:words(steps)] \
        (list = list . sprintf(', %g', word(steps, step) * 10.0**power), 0), \
    list[3:*])

# The names down the side of a chart, under their headings.
if (exists('is_heading_count')) {
    set yrange [rows_count + 0.6:0.5]
    unset ytics
    set border 1
    do for [i=1:rows_count] {
        if (is_heading[i]) {
            set label rows[i] at screen 0.02, first i left noenhanced font 'sans-serif Bold'
        } else {
            set label rows[i] at graph 0, first i right noenhanced offset -0.5, 0
            set arrow from graph 0, first i to graph 1, first i nohead back linestyle 102
        }
    }
}
